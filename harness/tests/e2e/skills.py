"""Small skills, written to order."""

import json

PROJECT = """
[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"
[project]
name = "{name}"
version = "1.0"
dependencies = {needs}
[project.entry-points."opm.skill"]
"{name}.test" = "{module}:Skill"
[tool.setuptools]
packages = ["{module}"]
[tool.setuptools.package-data]
{module} = ["locale/*/*"]
"""

HEAD = """import subprocess, threading, time, urllib.request
from ovos_workshop.decorators import intent_handler
from ovos_workshop.intents import IntentBuilder
from ovos_workshop.skills import OVOSSkill

class Skill(OVOSSkill):
"""


def skill(folder, name, handlers, files=(), *, body="", needs=(), project=""):
    """`handlers` is {intent: one line of Python}. Each gets the sample "please do INTENT" unless `files` has one."""
    module = name.replace("-", "_")
    source = HEAD + "".join(
        f'    @intent_handler("{intent}.intent")\n    def handle_{intent}(self, message):\n        {code}\n'
        for intent, code in handlers.items()
    )
    locale = {f"en-US/{intent}.intent": f"please do {intent.replace('_', ' ')}" for intent in handlers} | dict(files)
    tree = {f"{module}/locale/{path}": text for path, text in locale.items() if text is not None}
    tree[f"{module}/__init__.py"] = source + (body or "    pass\n")
    tree["pyproject.toml"] = PROJECT.format(name=name, module=module, needs=json.dumps(list(needs))) + project
    for path, text in tree.items():
        (folder / name / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / name / path).write_text(text)
    return f"./{name}"


def golden(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps({"skill_id": "kettle.test", "lang": "en-US"} | row) + "\n" for row in rows))
