"""The options of `run` that no other test has reason to use, each on the real stack."""

import json
import shutil
import sys
from itertools import pairwise

import pytest
from forge import PINS_LOCK
from served import conform, of_suites, planted, run

PASSES = "PIPELINE-1/6.2/first-match-wins"
HAS_A_GAP = "PIPELINE-1/9.2/matched-payload"
ORDERED = "PIPELINE-1/9.2/matched-before-dispatch"


def cases(done, clause):
    return of_suites(done.rows[clause]["cases"])


@pytest.mark.parametrize(("bridge", "modes"), [("off", ["off"]), ("both", ["off", "on"])])
def test_the_bridge_is_really_off(tmp_path, bridge, modes):
    clause = "PIPELINE-1/9.3/unmatched-payload"
    done = run(tmp_path, clause, f"--bridge={bridge}")
    assert (done.returncode, [case["bridge"] for case in cases(done, clause)]) == (0, modes)
    for case in cases(done, clause):
        transcript = (tmp_path / f"results/transcripts/{case['stack']}.jsonl").read_text()
        assert ("complete_intent_failure" in transcript) == (case["bridge"] == "on")


def test_a_baseline_decides_in_the_place_of_gaps(tmp_path):
    (tmp_path / "none").mkdir()
    assert conform("run", HAS_A_GAP, ORDERED, "--gaps=none", "--out=before", cwd=tmp_path).returncode == 1
    assert run(tmp_path, HAS_A_GAP, ORDERED, "--gaps=none", "--baseline=before").returncode == 0
    done = run(tmp_path, HAS_A_GAP, ORDERED, "--baseline=before", "--fault=duplicate ovos.intent.matched")
    worse = json.loads((tmp_path / "results/comparison.json").read_text())["worse"]
    assert (done.returncode, ORDERED in [row["id"] for row in worse]) == (1, True)


def test_a_configuration_reaches_the_services(tmp_path):
    (tmp_path / "mine.conf").write_text(json.dumps({"intents": {"blacklisted_pipelines": ["first"]}}))
    assert run(tmp_path, PASSES, "--config=mine.conf").verdicts == {PASSES: "blocked"}


def test_strict_fails_on_a_gap_that_has_closed(tmp_path):
    mend = '--fault=alter data.intent_name="go" ovos.intent.matched'
    assert [run(tmp_path, HAS_A_GAP, mend, *strict).returncode for strict in ([], ["--strict"])] == [0, 1]


def test_shards_of_the_smoke_tier_merge_into_it(tmp_path):
    selection = ["PIPELINE-1", "SESSION-2", "--tier=smoke"]
    for part in "12":
        assert conform("run", *selection, f"--shard={part}/2", f"--out={part}", cwd=tmp_path).returncode == 0
    assert conform("merge", "1", "2", "--out=whole", cwd=tmp_path).returncode == 0
    paths = (tmp_path / out / "results.json" for out in ("1", "2", "whole"))
    first, second, whole = (json.loads(path.read_text())["clauses"] for path in paths)
    assert first and second and first + second == whole and len(whole) < 10


def test_repeats_that_disagree_are_unstable(tmp_path):
    done = run(tmp_path, PASSES, "--repeat=3", planted("mirror-lookalike"))
    [case] = cases(done, PASSES)
    assert (done.returncode, case["verdict"], case["repeats"], "2 of 3" in case["reason"]) == (1, "unstable", 3, True)


def spans(done):
    [row] = done.rows.values()
    return sorted(
        (case["frames"][0]["seq"], case["frames"][-1]["seq"], case["case"]) for case in of_suites(row["cases"])
    )


def test_lone_cases_do_not_overlap_and_a_seed_orders_them(tmp_path):
    selection = ["PIPELINE-1/5.2/denied-plugin-not-called", "--alone", "--jobs=1"]
    first, second = (spans(run(tmp_path, *selection, f"--shuffle={seed}")) for seed in (1, 2))
    assert all(earlier[1] < later[0] for earlier, later in pairwise(first))
    assert [span[2:] for span in first] != [span[2:] for span in second]
    assert sorted(span[2:] for span in first) == sorted(span[2:] for span in second)


def test_pins_python_and_progress(tmp_path):
    shutil.copy(PINS_LOCK, tmp_path / "mine.lock")
    options = ["--pins=mine.lock", "--with=six==1.16.0", "--override=six<1.17", f"--python={sys.executable}"]
    done = run(tmp_path, PASSES, *options, "--progress=events")
    assert (done.verdicts, done.results["pins"]["six"]["version"]) == ({PASSES: "pass"}, "1.16.0"), done.stderr
    assert (done.results["overrides"], done.results["python"]) == (["six<1.17"], sys.version.split()[0])
    events = [json.loads(line) for line in (tmp_path / "events").open()]
    assert [event["row"]["verdict"] for event in events if event["event"] == "row"] == ["pass"]
