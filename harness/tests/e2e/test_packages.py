"""Whose a row is, how a package stands, and what its owner can do with a gap."""

import json
import shutil
from pathlib import Path

import pytest
from samples import HOSTILE, save
from served import conform

ROOT = Path(__file__).parents[3]
ADAPT, PADATIOUS, CORE = "ovos-adapt-parser", "ovos-padatious", "ovos-core"
PINS = {name: {"version": "2.0", "commit": None} for name in (ADAPT, PADATIOUS, CORE, "ovos-media")}
FIRST, SECOND = "INTENT-4/8.1/matcher-replaces", "INTENT-4/8.2/matcher-removes-intent"
GAP = {"kind": "bug", "package": CORE, "versions": "==2.0", "summary": "It stays", "cause": "a.py: keeps it"}


def case(name, verdict="pass", bridge="on", **more):
    return {"case": name, "verdict": verdict, "status": "judged", "bridge": bridge, **more}


def fault(name, gap=None, bridge="on", **more):
    return {"case": name, "label": "it goes", "seen": "kept", "gap": gap, "bridge": bridge, **more}


def row(clause, verdict, cases, findings=(), role="matcher"):
    return {"id": clause, "level": "MUST", "role": role, "verdict": verdict, "cases": cases, "findings": findings}


def merged(folder, *shards, **facts):
    """The results of a run whose shards had these rows, and what the terminal said."""
    facts = {"pins": PINS, "gaps": {"stays": GAP}} | facts
    paths = [save(folder / f"{i}.json", *rows, shard=f"{i}/{len(shards)}", **facts) for i, rows in enumerate(shards, 1)]
    shutil.rmtree(folder / "results", ignore_errors=True)
    done = conform("merge", *paths, cwd=folder)
    return json.loads((folder / "results/results.json").read_text()), done.stdout


def standings(results):
    return {name: entry["standing"] for name, entry in results["packages"].items()}


def write_gap(folder, **more):
    entry = {"clause": FIRST, "case": "adapt", "label": "it goes", "seen": "kept"}
    (folder / "gaps").mkdir()
    path = folder / "gaps/INTENT-4.json"
    path.write_text(json.dumps({"format": 1, "gaps": [{"id": "stays", **GAP, "findings": [entry], **more}]}))
    return path


PASSING = row(FIRST, "pass", [case("adapt")])


def test_each_gap_of_ours_has_an_impact():
    gaps = [gap for path in (ROOT / "specs/gaps").glob("*.json") for gap in json.loads(path.read_text())["gaps"]]
    assert gaps
    assert [gap["id"] for gap in gaps if "impact" not in gap] == []


def test_a_failing_case_accuses_only_the_package_that_it_tries(tmp_path):
    failing = row(SECOND, "fail", [case("adapt"), case("padatious", "fail")], [fault("padatious")])
    results, _ = merged(tmp_path, [PASSING], [failing])
    assert standings(results) == {ADAPT: "conforms", PADATIOUS: "fails"}
    assert results["clauses"][1]["packages"] == [ADAPT, PADATIOUS]
    assert results["clauses"][1]["package_verdicts"] == {ADAPT: "pass"}
    assert results["packages"][ADAPT]["totals"]["pass"] == 2
    assert merged(tmp_path, [PASSING, failing])[0]["packages"] == results["packages"]


def test_another_packages_gap_is_neither_a_fault_nor_a_pass(tmp_path):
    results, _ = merged(tmp_path, [PASSING, row(SECOND, "xfail", [case("adapt", "xfail")], [fault("adapt", "stays")])])
    assert standings(results) == {ADAPT: "undecided", CORE: "departs"}
    adapt = results["packages"][ADAPT]
    assert (adapt["elsewhere"], adapt["totals"]["xfail"], adapt["gaps"]) == (1, 0, [])
    assert results["packages"][CORE]["gaps"] == ["stays"]


def test_a_monitors_finding_is_its_senders(tmp_path):
    cases = [case("core"), case("media"), case("monitor", "fail")]
    heard = row("MSG-1/2.1/topic-syntax", "fail", cases, [fault("monitor", package="ovos-media")], "producer")
    assert standings(merged(tmp_path, [heard])[0]) == {CORE: "undecided", "ovos-media": "fails"}


@pytest.mark.parametrize(
    ("second", "facts"),
    [
        (row(SECOND, "error", [case("adapt", "error")]), {}),
        (row(SECOND, "absent", [case("adapt", "absent")]), {}),
        (row(SECOND, "untested", []), {}),
        (row(SECOND, "pass", [case("adapt", via="legacy")]), {}),
        (None, {"selectors": [FIRST]}),
        (None, {"tier": "smoke"}),
        (None, {"package": [CORE]}),
        (None, {"rerun_options": ["--skill-pins", "old.lock"]}),
        (None, {"packages": {ADAPT: {"known_gaps": 1}}}),
    ],
)
def test_nobody_conforms_by_what_was_not_judged(tmp_path, second, facts):
    results, _ = merged(tmp_path, [PASSING, second] if second else [PASSING], **facts)
    assert standings(results)[ADAPT] == "undecided"


def test_a_run_of_a_package_says_how_it_stands(tmp_path):
    _, said = merged(tmp_path, [PASSING], package=[ADAPT, "ovos-gui"])
    assert f"{ADAPT} 2.0 conforms\n  1 row: 1 pass\n" in said
    assert "ovos-gui was not judged" in said
    assert f"{ADAPT} 2.0 conforms" in (tmp_path / "results/summary.md").read_text()
    assert conform("explain", "OVOS_Adapt.Parser", cwd=tmp_path).stdout.startswith(f"{ADAPT} 2.0 conforms\n")
    assert conform("explain", CORE, cwd=tmp_path).stdout.startswith(f"{CORE} 2.0 was not judged")


def test_run_selects_the_rows_of_a_package(tmp_path):
    done = conform("run", "--package", "ovos_messagebus", "SESSION-2", "STOP-1", "--out", tmp_path / "out")
    results = json.loads((tmp_path / "out/results.json").read_text())
    assert {clause["id"] for clause in results["clauses"]} == {
        "SESSION-2/2.1/bus-is-stateless",
        "SESSION-2/6.1/bus-leaves-session-alone",
    }
    assert results["package"] == ["ovos-messagebus"]
    assert (done.returncode, "did not judge all of its rows" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("explain ovos-persna", "did you mean ovos-persona?"),
        ("explain stop-second-pong", "did you mean stop-second-pong-counts?"),
        ("explain STOP-2", "did you mean STOP-1?"),
        ("explain ovos-core --results none.json", "none.json"),
        ("run --package persona", "did you mean ovos-persona?"),
        ("run --package ovos-gui STOP-1/4.2", "no selected clause is of ovos-gui"),
        ("run --package ovos-gui --subject x", "does not go with --subject"),
        ("preflight --package ovos-guy ovos-core==1", "did you mean ovos-gui?"),
        ("gaps list --package numpy", "no clause or known gap is of a package"),
        ("gaps list --impact grave", "users, interop or letter"),
        ("gaps list --kind bug", "takes only"),
        ("gaps export", "the id of one gap"),
        ("gaps export stop-second-pong-count", "did you mean stop-second-pong-counts?"),
        ("gaps export media-hears-only-legacy-stop", " --bridge off"),
    ],
)
def test_bad_input_gets_a_clear_error(tmp_path, command, words):
    done = conform(*command.split(), cwd=tmp_path)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr


def test_gaps_are_listed_by_impact_and_explained(tmp_path):
    lines = [line.split() for line in conform("gaps", "list", "--package=OVOS_Persona").stdout.splitlines()]
    assert {line[3] for line in lines} == {"ovos-persona"}
    assert list(dict.fromkeys(line[1] for line in lines)) == ["users", "interop", "letter"]
    assert {line.split()[1] for line in conform("gaps", "list", "--impact=users").stdout.splitlines()} == {"users"}
    write_gap(tmp_path)
    assert conform("gaps", "list", "--gaps=gaps", cwd=tmp_path).stdout.split()[:3] == ["stays", "-", "bug"]
    said = conform("explain", "stays", "--gaps=gaps", cwd=tmp_path).stdout
    assert f'{FIRST}\n    case adapt, "it goes": saw kept\n' in said


def test_accept_sets_the_impact_and_loses_nothing(tmp_path):
    path = write_gap(tmp_path, link="https://example.org/1")
    before = json.loads(path.read_text())["gaps"][0]
    save(tmp_path / "r.json", row(FIRST, "xfail", [case("adapt", "xfail")], [fault("adapt", "stays")]))

    def accept(*options):
        done = conform("gaps", "accept", "--results=r.json", "--gaps=gaps", "--gap=stays", *options, cwd=tmp_path)
        return done.returncode, json.loads(path.read_text())["gaps"][0]

    for wrong in ("--impact=users", "--noticed=Silence", "--impact=grave"):
        assert accept(wrong) == (2, before)
    assert accept("--summary=New") == (0, before | {"summary": "New"})
    assert accept("--impact=users", "--noticed=Silence")[1]["noticed"] == "Silence"
    assert accept("--summary=It stays") == (0, before | {"impact": "users", "noticed": "Silence"})
    assert accept("--impact=letter") == (0, before | {"impact": "letter"})


def test_an_export_is_fit_to_file(tmp_path):
    write_gap(tmp_path, impact="users", noticed=HOSTILE)
    sent = '{"type": "ask", "data": {"api_key": "hunter1"}}'
    cut = '{"type": "answer", "data": {"credentials": {"a": "hunter2 hunter3", "b": "hunter4", "c": "hun…'
    frames = [
        {"seq": 1, "sender": "core", "type": "noise", "text": '{"type": "noise"}'},
        {"seq": 2, "sender": "core", "type": "answer", "text": cut},
    ]
    finding = fault("adapt", "stays", sent=[sent], frame=2, expected="password=hunter5")
    shown = row(FIRST, "xfail", [case("adapt", "xfail", frames=frames)], [finding])
    save(tmp_path / "r.json", shown, rerun_options=["--pins", "/home/me/pins.lock"])
    issue = conform("gaps", "export", "stays", "--gaps=gaps", "--results=r.json", cwd=tmp_path).stdout
    assert issue.startswith("# It stays\n")
    for part in (
        f"[`{FIRST}`](https://github.com/OpenVoiceOS/architecture/blob/",
        "a.py: keeps it",
        '    {"type": "ask", "data": {"api_key": "***"}}\n',
        '    {"type": "answer", "data": {"credentials": "***"}}\n',
        f"    ovos-conform run {FIRST} --with ovos-core==2.0 ",
    ):
        assert part in issue
    assert [part for part in ("hunter", "noise", "/home/me", "><img") if part in issue] == []

    save(tmp_path / "r.json", PASSING)
    done = conform("gaps", "export", "stays", "--gaps=gaps", "--results=r.json", cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.endswith(f"ovos-conform run {FIRST}\n")) == (2, "", True)


def test_results_of_an_earlier_release_tell_how_a_package_stood(tmp_path):
    shutil.copy(Path(__file__).parent / "stored/shard.json", tmp_path)
    done = conform("explain", CORE, "--results=shard.json", cwd=tmp_path)
    assert (done.returncode, " conforms" in done.stdout, "by shard.json" in done.stdout) == (0, False, True)


def bridged(clause, *topics, held=("it goes",)):
    """A row of the media player that fails without the bridge, after these topics were sent."""
    sent = [json.dumps({"type": topic, "data": {}}) for topic in topics]
    cases = [case("main", "fail", "off"), case("main", held=held)]
    return row(clause, "fail", cases, [fault("main", bridge="off", sent=sent)], "player")


def test_legacy_topics_rest_on_what_the_run_saw(tmp_path):
    topics = ["speak", "mycroft.stop", "ovos.stop", "mycroft.mic.listen"]
    shapes = {f"id{i}": {"package": CORE, "topic": topic, "fields": []} for i, topic in enumerate(topics)}
    stacks = [
        {"name": "a", "bridge": "off", "shapes": "id0 id1 id2", "sent": {"OCP-1/1/z main": "id0"}},
        {"name": "b", "bridge": "on", "shapes": "id3"},
    ]
    rows = [
        bridged("OCP-1/1/a", "ovos.common_play.play", "ovos.stop"),
        bridged("OCP-1/1/b", "ovos.stop", "ovos.mic.listen"),
        bridged("OCP-1/1/c", "ovos.audio.queue", held=()),
    ]
    results, said = merged(tmp_path, rows, bridge="both", shapes=shapes, stacks=stacks)
    assert [tuple(need.values()) for need in results["legacy_topics"]] == [
        (CORE, "sends", "speak", "ovos.utterance.speak", ["OCP-1/1/z"]),
        ("ovos-media", "hears", "mycroft.stop", "ovos.stop", ["OCP-1/1/a"]),
        ("ovos-media", "unknown", None, None, ["OCP-1/1/b"]),
    ]
    assert "ovos-media  hears only  mycroft.stop" in said
    line = "| ovos-media | hears only | `mycroft.stop` | `ovos.stop` | `OCP-1/1/a` |"
    assert line in (tmp_path / "results/summary.md").read_text()
    assert "legacy_topics" not in merged(tmp_path, rows, bridge="on", shapes=shapes, stacks=stacks)[0]
