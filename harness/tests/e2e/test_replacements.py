"""Under --service, who is blamed, and what can be judged without puppets."""

import pytest
from served import conform, impostor, run

NEEDS_PUPPETS = "PIPELINE-1/6.2/first-match-wins"
NEEDS_NONE = "PIPELINE-1/9.3/end-marker-follows"
HAS_A_GAP_OF_CORE = "STOP-1/4.2/first-pong-wins"


def test_what_needs_puppets_is_absent_and_the_rest_is_judged(tmp_path):
    done = run(tmp_path, NEEDS_PUPPETS, NEEDS_NONE, impostor("match-nothing", 1))
    assert (done.returncode, done.verdicts) == (0, {NEEDS_PUPPETS: "absent", NEEDS_NONE: "pass"}), done.stdout
    assert "Python puppets in core, whose replacement hosts none" in done.rows[NEEDS_PUPPETS]["reason"]


def test_other_rows_do_not_vouch_for_a_replacement_that_nothing_judged(tmp_path):
    option = impostor("match-nothing", 1)
    done = run(tmp_path, NEEDS_PUPPETS, "AUDIO-1/3.4/same-stages", option)
    assert (done.returncode, done.results["unjudged_replacements"]) == (3, [option.removeprefix("--service=")])


def test_a_broken_replacement_fails_under_its_own_name(tmp_path):
    option = impostor("match-nothing", 2)
    done = run(tmp_path, NEEDS_PUPPETS, "PIPELINE-1/9.5/one-end-marker", option)
    assert (done.returncode, done.verdicts[NEEDS_PUPPETS]) == (1, "absent"), done.stdout
    named = {finding.get("package") for row in done.rows.values() for finding in row["findings"]}
    assert named - {None} == {option.removeprefix("--service=")}
    assert "ovos-core" not in done.stdout and "ovos-core" not in done.results["packages"]


@pytest.mark.parametrize(("service", "row"), [("core", NEEDS_PUPPETS), ("audio", "AUDIO-1/3.4/same-stages")])
def test_one_that_only_answers_probes_is_not_excused(tmp_path, service, row):
    done = run(tmp_path, row, impostor("mute", service=service), "--timeout-scale=0.3")
    assert (done.returncode, done.verdicts) == (1, {row: "blocked"}), done.stdout


def test_a_plugin_host_that_loads_no_plugin_is_broken(tmp_path):
    done = run(tmp_path, NEEDS_PUPPETS, impostor("lose-plugins"))
    assert (done.returncode, done.verdicts[NEEDS_PUPPETS] == "absent") == (1, False), done.stdout


def test_the_gaps_of_the_replaced_package_explain_nothing(tmp_path):
    assert run(tmp_path, HAS_A_GAP_OF_CORE, "--service=bus=$python -m ovos_messagebus").returncode == 0
    done = run(tmp_path, HAS_A_GAP_OF_CORE, "--service=core=$python -m ovos_core")
    assert (done.returncode, done.verdicts) == (1, {HAS_A_GAP_OF_CORE: "fail"}), done.stdout
    assert "ovos-core" not in done.stdout
    refused = conform("gaps", "prune", cwd=tmp_path)
    assert (refused.returncode, "--service" in refused.stderr) == (2, True)


@pytest.mark.parametrize(("takes_null", "verdict"), [(0, "pass"), (1, "fail")])
def test_a_librarys_gap_says_nothing_of_a_replacement_without_that_library(tmp_path, takes_null, verdict):
    clause = "MSG-1/6.1/malformed-frame-dropped"
    row = run(tmp_path, clause, impostor("list-intents", takes_null)).rows[clause]
    verdicts = {case["case"]: case["verdict"] for case in row["cases"]}
    assert (verdicts["core"], verdicts["audio"]) == (verdict, "xfail")
    found = [(finding["label"], finding["gap"]) for finding in row["findings"] if finding["case"] == "core"]
    assert found == [("no answer to data that is null", None)] * takes_null
