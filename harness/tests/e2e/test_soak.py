"""ci/soak.py, over a program that writes whatever results each round is told to have."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

SOAK = Path(__file__).parents[3] / "ci/soak.py"
PROGRAM = """#!/bin/sh
for word; do out=${word#--out=}; done
echo "$@" >> calls
cp "$(basename "$out").json" "$out/results.json" || cp usual.json "$out/results.json"
"""


def fault(label, seen):
    return {"case": "main", "bridge": "on", "label": label, "seen": seen}


def results(status="judged", via=None, name="main", **row):
    case = {"case": name, "bridge": "on", "status": status, "via": via}
    usual = {"id": "A-1/1/a", "cases": [case], "findings": [fault("one", "2"), fault("two", "0")]}
    return {"clauses": [usual | row]}


def soak(folder, *arguments, **files):
    for name, content in ({"usual": results()} | files).items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    (folder / "program").write_text(PROGRAM)
    (folder / "program").chmod(0o755)
    command = [sys.executable, SOAK, "./program", "--runs=2", "--out=out", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_runs_that_agree_pass_whatever_the_order_of_findings(tmp_path):
    run = soak(tmp_path, "A-1", "--seed=7", alone=results(findings=[fault("two", "0"), fault("one", "2")]))
    assert run.returncode == 0
    assert (tmp_path / "calls").read_text().splitlines() == [
        "run A-1 --shuffle=7 --out=out/seed-7",
        "run A-1 --shuffle=8 --out=out/seed-8-busy",
        "run A-1 --alone --out=out/alone",
    ]


@pytest.mark.parametrize(
    ("changed", "said"),
    [
        (results(status="unstable"), "now: unstable"),
        (results(via="legacy"), "now: judged via legacy"),
        (results(findings=[fault("one", "3"), fault("two", "0")]), '"one" saw 3'),
        (results(blocked_by=[fault("it lands", "missing")]), 'blocked by "it lands"'),
        (results(name="other"), "now: not run"),
    ],
)
def test_each_kind_of_difference_fails(tmp_path, changed, said):
    for run in (soak(tmp_path, alone=changed), soak(tmp_path, "--runs=0", "--against=usual.json")):
        assert run.returncode == 1
        assert said in run.stdout


def test_the_same_error_in_every_run_is_no_pass(tmp_path):
    assert soak(tmp_path, usual=results(status="error")).returncode == 3
