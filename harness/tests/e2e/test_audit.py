"""The audit and the judge's refusals, tried on the real stack with the suites of harness/tests/specimens/."""

import json
import os
import subprocess

import pytest
from served import conform

SOUND = "MSG-1/2/only-the-three-keys"
VACUOUS = "MSG-1/2/absent-members-are-empty"
FAILS_OTHERWISE = "MSG-1/2.1/topic-syntax"
HEARS_ITSELF = "MSG-1/2/unknown-keys-ignored"
BREAKS_A_WALK = "MSG-1/2.2/key-order-ignored"
BREAKS_NO_WALK = "MSG-1/2.3/unknown-context-ignored"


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
    assert {item["label"]: item["failed_under"] for item in done.summary["failed"] if item["label"] != "file"} == {
        "presence": [f"drop {listed}"],
        "pattern": [f"alter data.intents {listed}"],
        "absent value": [f"alter data.error {listed}"],
        "order": [f"delay {listed}"],
        "count": [f"duplicate {listed}", f"drop {listed}"],
        "each": [f"alter data.ok {listed}"],
        "sequence": [f"duplicate {listed}", f"drop {listed}"],
        "absence": ["inject bus ovos.intent.mispelt"],
        "log": ["inject log core"],
        "computed": ["alter data.value builtins:str"],
    }
    assert "Seen to fail: 11 of 11 expectations (100.0%" in done.stdout
    assert "bus ovos.intent.mispelt" in [item["topic"] for item in done.summary["unseen_topics"]]
    assert [item["reason"] for item in done.summary["stale_reasons"]] == ["outlived"]
    assert "Stale reasons" in done.stdout


def test_vacuous_expectations_survive(tmp_path):
    done = audit(tmp_path, VACUOUS, reasons=[{"clause": VACUOUS, "label": "always *", "reason": "by design"}])
    assert done.returncode == 1
    survivors = {item["label"]: item for item in done.summary["survivors"]}
    assert {label: item.get("reason") for label, item in survivors.items()} == {
        "always true": "by design",
        "said by the control": None,
        "in an empty scope": None,
        "from a service that is not there": None,
    }
    assert survivors["said by the control"]["survived"][0].endswith('blocked by "core answers"')
    assert [item["label"] for item in done.summary["failed"]] == ["sound"]
    place = "{file}:{line}".format(**survivors["in an empty scope"])
    assert f"{VACUOUS} [main] in an empty scope  {place}" in done.stdout
    assert "1 of 5 expectations (20.0%" in done.stdout


def test_a_failure_with_another_cause_does_not_count(tmp_path):
    done = audit(tmp_path, FAILS_OTHERWISE)
    assert [item["label"] for item in done.summary["failed"]] == ["sound"], done.stdout
    survived = {item["label"]: item["survived"][-1] for item in done.summary["survivors"]}
    assert list(survived) == ["fails with its neighbour", "fails in any rerun"]
    assert survived["fails in any rerun"].endswith("even with no fault")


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


@pytest.mark.parametrize(("clause", "judged"), [(BREAKS_A_WALK, "alone"), (BREAKS_NO_WALK, "in company")])
def test_a_broken_walk_voids_only_attempts_that_had_company(tmp_path, clause, judged):
    done = specimens(tmp_path, "run", clause)
    [row] = json.loads((tmp_path / "results/results.json").read_text())["clauses"]
    assert [(case["verdict"], case["held"]) for case in row["cases"]] == [("pass", [judged])] * 2, done.stdout
