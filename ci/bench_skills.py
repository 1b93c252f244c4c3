#!/usr/bin/env python3
"""Times golden rows against `ovoscope golden`, and a fleet against a full run, each pair in turn.

ovoscope starts OVOS on a fake bus in its own process, so it is given a network namespace with only loopback.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench import LOCK, TOOLS_PYTHON, watch

OVOSCOPE = "ovoscope==1.12.0a3"
LANGS = (
    *("en-US", "de-DE", "fr-FR", "es-ES", "it-IT", "pt-PT", "pt-BR", "nl-NL", "sv-SE", "da-DK", "ca-ES", "gl-ES"),
    *("eu-ES", "pl-PL", "cs-CZ", "hu-HU", "ru-RU", "uk-UA", "tr-TR", "fi-FI", "ro-RO", "el-GR", "nb-NO", "sl-SI"),
)
INTENTS = ("boil", "pour", "warm")
PROJECT = """[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"
[project]
name = "kettle"
version = "1.0"
[project.entry-points."opm.skill"]
"kettle.example" = "kettle:Kettle"
[tool.setuptools]
packages = ["kettle"]
[tool.setuptools.package-data]
kettle = ["locale/*/*"]
[tool.ovoscope]
pipeline = ["ovos-padacioso-pipeline-plugin-high"]
"""
SOURCE = """from ovos_workshop.decorators import intent_handler
from ovos_workshop.skills import OVOSSkill

class Kettle(OVOSSkill):
""" + "".join(
    f'    @intent_handler("{name}.intent")\n    def {name}(self, message):\n        self.speak_dialog("done")\n'
    for name in INTENTS
)
ROWS = "test/end2end/golden_utterances.jsonl"


def write_skill(folder: Path) -> None:
    files, rows = {"pyproject.toml": PROJECT, "kettle/__init__.py": SOURCE}, []
    for lang in LANGS:
        files[f"kettle/locale/{lang}/done.dialog"] = "Done"
        for name in INTENTS:
            files[f"kettle/locale/{lang}/{name}.intent"] = f"{name} the (water|milk) {lang[:2]}"
            said = [f"{name} the {drink} {lang[:2]}" for drink in ("water", "milk")]
            rows += [
                {"skill_id": "kettle.example", "lang": lang, "utterance": each, "intent_label": name} for each in said
            ]
    files[ROWS] = "\n".join(map(json.dumps, rows))
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


def seconds(command: list[str], folder: Path) -> float:
    started = time.monotonic()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{command[0]} exited {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return time.monotonic() - started


def time_golden(program: str, scratch: Path, rounds: int) -> None:
    skill, tools = scratch / "kettle", scratch / "ovoscope"
    write_skill(skill)
    pins = [line.split()[0] for line in LOCK.read_text().splitlines() if line.startswith(("ovos-", "padacioso"))]
    (scratch / "pins.txt").write_text("\n".join(pins))
    seconds([str(TOOLS_PYTHON), "-m", "venv", str(tools)], scratch)
    seconds([str(tools / "bin/pip"), "install", "--pre", "-c", "pins.txt", OVOSCOPE, "-e", str(skill)], scratch)
    theirs = ["unshare", "-rn", "env", "-i", f"HOME={scratch}", str(tools / "bin/ovoscope"), "golden"]
    theirs += ["--skill", "kettle.example", "--rows", ROWS]
    ours = [program, "run", "--subject=.", f"--out={scratch / 'out'}"]
    commands = {"ovoscope golden": theirs, "the golden row": [*ours, "SKILL/2/golden-utterances"], "every row": ours}
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds + 1):
        for name, command in commands.items():
            times[name].append(seconds(command, skill))
    medians = {name: statistics.median(each[1:]) for name, each in times.items()}
    for name, median in medians.items():
        print(f"{name}: {median:.1f} s, {median / medians['ovoscope golden']:.2f} x")


def time_fleet(program: str, scratch: Path, fleet: str) -> None:
    walls = []
    for name, options in (("full run", []), ("fleet", [f"--fleet={fleet}"])):
        command = [program, "run", f"--out={scratch / name}", *options]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            usage = watch(run, program)
        walls.append(usage.wall)
        print(f"{name}: {usage.wall:.1f} s, {usage.wall / walls[0]:.2f} x, {usage.peak:.0f} MB, exit {usage.code}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--fleet", help="a channel or a file, whose skills should be in the cache already")
    parser.add_argument("--rounds", type=int, default=3, help="of the golden rows, after one to warm up")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it")
    arguments = parser.parse_args()
    program = str(arguments.program.resolve())
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        if arguments.rounds:
            time_golden(program, folder, arguments.rounds)
        if arguments.fleet:
            time_fleet(program, folder, arguments.fleet)


if __name__ == "__main__":
    main()
