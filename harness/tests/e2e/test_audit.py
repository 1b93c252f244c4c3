"""The audit, tried on the real stack with the suites of harness/tests/specimens/."""

import json
import os
import subprocess

import pytest
from served import conform

SOUND = "MSG-1/2/only-the-three-keys"
VACUOUS = "MSG-1/2/absent-members-are-empty"
HEARS_ITSELF = "MSG-1/2/unknown-keys-ignored"


def specimens(folder, *arguments):
    command = [os.environ["OVOS_CONFORM"] + "-specimens", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def audit(folder, *selectors, reasons=()):
    (folder / "reasons.json").write_text(json.dumps({"format": 1, "survivors": list(reasons)}))
    done = specimens(folder, "audit", "--reasons=reasons.json", *selectors)
    done.summary = json.loads((folder / "results/audit/audit.json").read_text())
    return done


def test_each_kind_of_expectation_is_seen_to_fail(tmp_path):
    done = audit(tmp_path, SOUND, reasons=[{"clause": SOUND, "label": "order", "reason": "outlived"}])
    assert (done.returncode, done.summary["format"]) == (0, 1), done.stdout + done.stderr
    listed = "bus ovos.intent.list.response"
    assert {item["label"]: item["failed_under"] for item in done.summary["failed"]} == {
        "presence": [f"drop {listed}"],
        "pattern": [f"alter data.intents {listed}"],
        "order": [f"delay {listed}"],
        "count": [f"duplicate {listed}", f"drop {listed}"],
        "each": [f"alter data.ok {listed}"],
        "sequence": [f"duplicate {listed}", f"drop {listed}"],
        "absence": ["inject bus ovos.intent.mispelt"],
        "log": ["inject log core"],
    }
    assert [item["label"] for item in done.summary["not_challenged"]] == ["absent value", "computed", "file"]
    assert "Seen to fail: 8 of 8 expectations (100.0%" in done.stdout
    assert "bus ovos.intent.mispelt" in [item["topic"] for item in done.summary["unseen_topics"]]
    assert [item["reason"] for item in done.summary["stale_reasons"]] == ["outlived"]
    assert "Stale reasons" in done.stdout


def test_vacuous_expectations_survive(tmp_path):
    done = audit(tmp_path, VACUOUS, reasons=[{"clause": VACUOUS, "label": "said *", "reason": "by design"}])
    assert done.returncode == 1
    survivors = {item["label"]: item for item in done.summary["survivors"]}
    assert {label: item.get("reason") for label, item in survivors.items()} == {
        "said by the control": "by design",
        "in an empty scope": None,
        "from a service that is not there": None,
    }
    assert survivors["said by the control"]["survived"][0].endswith('blocked by "core answers"')
    assert [item["label"] for item in done.summary["failed"]] == ["sound"]
    place = "{file}:{line}".format(**survivors["in an empty scope"])
    assert f"{VACUOUS} [main] in an empty scope  {place}" in done.stdout
    assert "1 of 4 expectations (25.0%" in done.stdout


def test_a_case_that_passes_muted_fails_the_audit(tmp_path):
    done = audit(tmp_path, HEARS_ITSELF)
    assert (done.returncode, done.summary["survivors"]) == (1, [])
    assert [item["clause"] for item in done.summary["pass_muted"]] == [HEARS_ITSELF]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{"format": 2, "survivors": []}', "format 2 is newer"),
        ('{"format": 1, "survivors": [\n{"clause": "a", "label": "b", "reason": " "}]}', "reasons.json:2"),
    ],
)
def test_a_bad_file_of_reasons_is_refused(tmp_path, text, complaint):
    (tmp_path / "reasons.json").write_text(text)
    done = conform("audit", "--reasons=reasons.json", SOUND, cwd=tmp_path)
    assert (done.returncode, complaint in done.stderr) == (2, True), done.stderr
