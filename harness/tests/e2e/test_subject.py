"""Somebody else's package under --subject, and skills from a second lock."""

from served import conform, of_suites, run

PROJECT = """
[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"
[project]
name = "{name}"
version = "1.0"
{entry_points}
[tool.setuptools]
packages = ["guest"]
[tool.setuptools.package-data]
guest = ["locale/*/*"]
"""

SKILL = """
from ovos_workshop.decorators import intent_handler
from ovos_workshop.skills import OVOSSkill

class Guest(OVOSSkill):
    @intent_handler("stop.intent")
    def handle(self, message):
        pass
"""

DEAF_MATCHER = """
from ovos_plugin_manager.templates.pipeline import PipelinePlugin

class Guest(PipelinePlugin):
    def match(self, utterances, lang, message):
        return None
"""


def package(folder, name, group=None, source="", files=()):
    entry_points = f'[project.entry-points."{group}"]\n"{name}" = "guest:Guest"' if group else ""
    tree = {"pyproject.toml": PROJECT.format(name=name, entry_points=entry_points), "guest/__init__.py": source}
    for path, text in (tree | dict(files)).items():
        (folder / name / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / name / path).write_text(text)
    return f"--subject=./{name}"


def seen(done, clause):
    return [finding["seen"] for finding in done.rows[clause]["findings"] if not finding["gap"]]


def test_a_skills_own_faults_are_found(tmp_path):
    files = {
        "guest/locale/en-US/stop.intent": "halt the {thing} now",
        "guest/locale/en-US/Bad-Name.dialog": "Hi (there",
        "guest/locale/de-DE/stop.intent": "halte {ding} an",
    }
    done = run(tmp_path, package(tmp_path, "guest-skill", "opm.skill", SKILL, files))
    assert done.returncode == 1, done.stdout + done.stderr
    assert {case["case"].partition(":")[0] for row in done.rows.values() for case in of_suites(row["cases"])} == {
        "guest-skill"
    }
    assert seen(done, "INTENT-2/2/base-names") == ["en-US/Bad-Name.dialog"]
    assert seen(done, "INTENT-2/2.3/same-files-in-every-language") == ["de-DE lacks Bad-Name.dialog"]
    assert "de-DE/stop.intent lacks {thing}" in seen(done, "INTENT-2/2.3/same-slots-in-every-language")[0]
    assert "en-US/Bad-Name.dialog" in seen(done, "INTENT-2/5/files-are-well-formed")[0]
    assert "stop" in seen(done, "PIPELINE-1/7.3/reserved-name-not-indexed")[0]
    assert done.verdicts["INTENT-2/2/duplicate-is-malformed"] == "pass"
    assert done.verdicts["INTENT-4/5/skill-sends-keyword-payload"] == "absent"
    assert done.verdicts["INTENT-4/8.4/skill-retracts"] == "xfail"


def test_a_matcher_is_absent_for_the_kind_that_it_does_not_take(tmp_path):
    clause = "PIPELINE-1/4/plugin-takes-a-list"
    done = run(tmp_path, clause, "--subject=palavreado==1.7.6a1")
    cases = {case["case"]: case["verdict"] for case in done.rows[clause]["cases"]}
    assert (cases["palavreado (keywords)"], cases["palavreado (templates)"]) == ("pass", "absent")


def test_a_transformer_gets_its_own_rows_only(tmp_path):
    done = run(tmp_path, "--subject=ovos-utterance-plugin-cancel")
    assert {row["role"] for row in done.rows.values()} == {"transformer"}
    assert (done.returncode, done.verdicts["TRANSFORM-1/9/output-shape"]) == (0, "pass"), done.stdout


def test_a_subject_that_nothing_exercises_is_never_green(tmp_path):
    done = run(tmp_path, package(tmp_path, "no-plugin"))
    assert (done.returncode, "no selected clause can exercise no-plugin" in done.stderr) == (3, True), done.stderr
    deaf = package(tmp_path, "deaf-matcher", "opm.pipeline", DEAF_MATCHER)
    done = run(tmp_path, "PIPELINE-1/4/plugin-takes-a-list", deaf)
    assert (done.returncode, "matched neither" in done.stdout) == (3, True), done.stdout


def test_an_old_workshop_on_todays_core_doubles_the_end_marker(tmp_path):
    (tmp_path / "old.txt").write_text("ovos-workshop==7.0.6\nsetuptools<80\n")
    locked = conform("lock", "--from=old.txt", "--pins=old.lock", cwd=tmp_path)
    assert locked.returncode == 0, locked.stderr
    clause = "PIPELINE-1/9.5/one-end-marker"
    done = run(tmp_path, clause, "--skill-pins=old.lock")
    findings = {finding["case"]: finding["seen"] for finding in done.rows[clause]["findings"]}
    assert (done.returncode, findings.get("real-skill-completes")) == (1, "2"), done.stdout
    assert "handler-completes" not in findings
