"""Nothing is retried into green. Each file of plants/ is appended to the intent service of the real ovos-core."""

import json
from xml.etree import ElementTree

import pytest
from forge import forge_fixture  # noqa: F401
from served import PLANTS, conform, impostor, planted, run

PASSES = "PIPELINE-1/6.2/first-match-wins"
ALSO_PASSES = "PIPELINE-1/5.1/unknown-id-logged"
POLLS = ["STOP-1/4.1/positive-responders-only", "STOP-1/4.1/falls-back-to-recency", "STOP-1/4.1/one-target"]


def voided(results):
    return [attempt for row in results["clauses"] for case in row["cases"] for attempt in case.get("voided", [])]


@pytest.mark.parametrize(
    ("plant", "cause"),
    [("race", "missing"), ("race-quiet", "missing"), ("drop", "left the bus"), ("drop-for-good", "left the bus")],
)
def test_a_branch_that_breaks_only_in_company_is_worse(forge, tmp_path, plant, cause):
    source = "\n" + (PLANTS / f"{plant}.txt").read_text()
    forge.repository("ovos-core").commit("planted", "Plant", ("ovos_core/intent_services/service.py", "", source))
    options = ["--only=PIPELINE-1/5", "--timeout-scale=0.3", "--verbose"]
    done = conform("preflight", *options, "ovos-core@planted", cwd=tmp_path, env=forge.env)
    assert (done.returncode, "got worse" in done.stdout, cause in done.stdout) == (1, True, True), done.stdout


def test_a_service_that_is_gone_for_good_ends_the_run(tmp_path):
    later = "AUDIO-1/3.4/same-stages"
    # Left alone, the bus client sometimes notices the closed socket and comes back.
    never_back = "__import__('ovos_bus_client').MessageBusClient.create_client = None\n"
    plant = (
        (PLANTS / "drop-for-good.txt")
        .read_text()
        .replace("        return self.bus.c", f"        {never_back}        return self.bus.c")
    )
    (tmp_path / "plant").write_text(plant)
    done = run(tmp_path, "PIPELINE-1/5", later, "--jobs=1", impostor("plant", "plant"))
    assert (done.returncode, done.verdicts[later]) == (1, "error"), done.stdout
    assert done.rows[later]["reason"].startswith("the run was ended, since core left the bus for good")


def test_a_known_race_voids_on_the_record_under_any_gaps(tmp_path):
    (tmp_path / "none").mkdir()
    done = run(tmp_path, PASSES, planted("known-race"), "--gaps=none")
    assert (done.returncode, done.verdicts) == (0, {PASSES: "pass"}), done.stdout
    gap = "manifest-walks-index-unlocked"
    assert [(attempt["gap"], attempt["sender"]) for attempt in voided(done.results)] == [(gap, "core")]
    assert done.results["gaps"][gap]["kind"] == "race"
    for report in (done.stdout, (tmp_path / "results/summary.md").read_text()):
        assert f"1 attempt: a known race struck in core ({gap}, 1 time)" in report
    assert len(ElementTree.parse(tmp_path / "results/junit.xml").findall(".//flakyFailure")) == 1


def test_a_lookalike_of_a_known_race_voids_nothing(tmp_path):
    done = run(tmp_path, PASSES, planted("mirror-lookalike"))
    assert (done.returncode, voided(done.results)) == (1, []), done.stdout


def test_a_core_that_stalls_and_picks_wrongly_fails(tmp_path):
    done = run(tmp_path, *POLLS, planted("stall"), "--verbose")
    assert (done.returncode, "a-stranger:stop" in done.stdout) == (1, True), done.stdout


def test_a_core_that_is_slow_to_begin_a_poll_is_judged_as_any_other(tmp_path):
    done = run(tmp_path, *POLLS, planted("slow"))
    assert (done.returncode, set(done.verdicts.values())) == (0, {"pass"}), done.stdout


def test_the_case_that_hangs_a_service_fails_and_the_rest_are_judged(tmp_path):
    done = run(tmp_path, PASSES, ALSO_PASSES, planted("hang"), "--timeout-scale=0.2")
    assert (done.returncode, done.verdicts) == (1, {PASSES: "fail", ALSO_PASSES: "pass"}), done.stdout
    [finding] = done.rows[PASSES]["findings"]
    assert (finding["seen"], f"--service={finding['package']}") == ("core stopped answering", planted("hang"))
    assert {attempt["reason"] for attempt in voided(done.results)} == {"core stopped answering"}


def test_the_case_that_makes_a_service_leave_fails(tmp_path):
    done = run(tmp_path, PASSES, ALSO_PASSES, impostor("leave-on", "'\"third\"]'"))
    assert (done.returncode, done.verdicts) == (1, {PASSES: "fail", ALSO_PASSES: "pass"}), done.stdout
    assert any(finding["seen"].startswith("core left the bus") for finding in done.rows[PASSES]["findings"])


def test_a_machine_that_runs_out_of_threads_accuses_nobody(tmp_path):
    done = run(tmp_path, PASSES, planted("no-threads"))
    assert (done.returncode, done.verdicts) == (3, {PASSES: "error"}), done.stdout
    assert "core ran into a limit of this machine" in json.dumps(done.results)
