"""Monitors: on recordings, on a live bus, and in a run."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from served import conform, printed_by_core, run

MARKER = "PIPELINE-1/9.5/one-end-marker"


def frame(topic, turn="a", **data):
    return {"type": topic, "data": data, "context": {"utterance_id": turn, "session": {"session_id": "s"}}}


def turn(name, markers=1):
    entry = {
        "type": "ovos.utterance.handle",
        "data": {"utterances": ["hi"]},
        "context": {"session": {"session_id": "s"}},
    }
    return [entry, frame("ovos.intent.unmatched", name)] + [frame("ovos.utterance.handled", name)] * markers


def lines(frames):
    return "".join(json.dumps(each) + "\n" for each in frames)


def monitor(folder, content, *options):
    (folder / "trace").write_bytes(content if isinstance(content, bytes) else content.encode())
    done = conform("monitor", "trace", *options, cwd=folder)
    path = folder / "results/monitor/results.json"
    done.results = json.loads(path.read_text()) if path.exists() else None
    done.rows = {row["id"]: row for row in done.results["clauses"]} if done.results else {}
    return done


DOUBLED = turn("a") + turn("b", 2)


@pytest.mark.parametrize(
    "content",
    [
        lines(DOUBLED),
        "\ufeff" + lines(DOUBLED).replace("\n", "\r\n\r\n").rstrip(),
        lines(DOUBLED).encode("utf-16"),
        json.dumps(DOUBLED),
        json.dumps(DOUBLED, indent=2),
        "".join(json.dumps(each, indent=2) + "\n" for each in DOUBLED),
        json.dumps({"source_message": DOUBLED[:1], "expected_messages": DOUBLED}, indent=2),
        lines(
            {"seq": at, "at": at / 10, "kind": "bus", "sender": "core", "frame": each}
            for at, each in enumerate(DOUBLED)
        ),
    ],
    ids=["lines", "windows", "utf-16", "list", "indented-list", "indented-values", "ovoscope", "transcript"],
)
def test_each_form_of_a_recording_gives_the_same_finding(tmp_path, content):
    done = monitor(tmp_path, content, f"--only={MARKER}")
    (finding,) = done.rows[MARKER]["findings"]
    assert (done.returncode, done.results["trace"]) == (1, {"frames": 7, "unreadable": 0, "unreadable_at": []})
    assert [step["type"] for step in finding["turns"][0]["frames"]] == [each["type"] for each in turn("b", 2)]
    assert [("text" in step) for step in finding["turns"][0]["frames"]] == [False, False, False, True]


@pytest.mark.parametrize(
    ("frames", "verdict"),
    [
        (turn("a")[2:] + turn("b") + turn("c")[:2], "pass"),
        (turn("a", 0) + turn("b"), "fail"),
        (turn("a")[:2] + turn("b")[:2] + turn("a")[2:] + turn("b")[2:], "pass"),
        (turn("a")[:1], "absent"),
    ],
    ids=["cut at both ends", "a marker is lost", "turns overlap", "not exercised"],
)
def test_only_what_can_be_known_is_a_finding(tmp_path, frames, verdict):
    done = monitor(tmp_path, lines(frames), f"--only={MARKER}")
    assert (done.rows[MARKER]["verdict"], done.returncode) == (verdict, {"pass": 0, "fail": 1, "absent": 3}[verdict])


ENDINGS = {
    "identified": ["ovos.intent.unmatched"],
    "legacy-unmatched": ["complete_intent_failure"],
    "legacy-handler": ["mycroft.skill.handler.start", "mycroft.skill.handler.complete"],
}


@pytest.mark.parametrize("timed", [False, True], ids=["untimed", "timed"])
@pytest.mark.parametrize("dialect", ENDINGS)
@pytest.mark.parametrize(
    ("markers", "seen"),
    [
        ((1, 1, 1), []),
        ((0, 1, 1), ["no end marker"]),
        ((1, 0, 1), ["no end marker"]),
        ((1, 2, 1), ["a second end marker"]),
        ((0, 1, 2), ["a second end marker", "no end marker"]),
    ],
)
def test_a_lost_and_a_doubled_marker_are_found_in_each_dialect(tmp_path, markers, seen, dialect, timed):
    frames = []
    for name, count in zip("abc", markers, strict=True):
        topics = ENDINGS[dialect] + ["ovos.utterance.handled"] * count
        context = {"utterance_id": name} if dialect == "identified" else {}
        frames += [{"type": "recognizer_loop:utterance"}] + [{"type": each, "context": context} for each in topics]
    if timed:
        frames = [{"seq": at, "at": at, "kind": "bus", "frame": each} for at, each in enumerate(frames)]
    row = monitor(tmp_path, lines(frames), f"--only={MARKER}").rows[MARKER]
    assert sorted(finding["seen"] for finding in row.get("findings", [])) == seen


@pytest.mark.parametrize(("taken_up", "verdict"), [(False, "fail"), (True, "absent")])
def test_a_provoking_case_excuses_its_own_turn_and_no_more(tmp_path, taken_up, verdict):
    row = "PIPELINE-1/9.6/speak-payload"
    topics = ["ovos.utterance.handle"] + ["ovos.intent.handler.start"] * taken_up
    steps = [{"frame": {"type": each}, "attempt": "first", "provoked": True} for each in topics]
    steps.append({"frame": {"type": "ovos.utterance.speak", "data": {}}, "attempt": "second"})
    trace = lines({"seq": at, "at": at, "kind": "bus", "sender": "core", **each} for at, each in enumerate(steps))
    assert monitor(tmp_path, trace, f"--only={row}").rows[row]["verdict"] == verdict


def test_lines_that_are_no_messages_are_named_and_the_rest_is_judged(tmp_path):
    junk = ["[INFO] password=decoy-secret", '{"type": "cut', "5", '{"a":' * 100_000, "\0"]
    done = monitor(tmp_path, "\n".join(junk) + "\n" + lines(DOUBLED), f"--only={MARKER}")
    assert (done.returncode, done.results["trace"]["unreadable_at"]) == (1, [f"trace:{n}" for n in range(1, 6)])
    assert "5 of 12 were no message: trace:1" in done.stdout
    assert "decoy-secret" not in done.stdout + json.dumps(done.results)


def test_bad_input_is_refused(tmp_path):
    assert monitor(tmp_path, "").returncode == 3
    for arguments, message in [
        ([], "no default"),
        (["/dev/zero"], "more than 25 MB"),
        (["nowhere"], "No such file"),
        (["trace", "--for=1"], "for a live bus"),
        (["ws://"], "a bus's address is"),
    ]:
        done = conform("monitor", *arguments, cwd=tmp_path)
        assert (done.returncode, message in done.stderr) == (2, True), done.stderr


def test_secrets_are_masked_and_other_frames_not_kept(tmp_path):
    secrets = {
        "api_key": "decoy-secret",
        "settings": [{"accessToken": "decoy-secret", "Password": {"old": "decoy-secret"}}],
        "url": "https://me:decoy-secret@host.invalid/?appkey=decoy-secret&q=kept",
        "header": "Authorization: Bearer decoy-secret",
        "inner": json.dumps({"secret": "decoy-secret"}),
        "utterance": "my password is decoy-secret",
    }
    frames = [
        *turn("a"),
        frame("ovos.utterance.speak", utterance="decoy-secret"),
        frame("ovos.utterance.handled", **secrets),
    ]
    done = monitor(tmp_path, lines(frames))
    written = done.stdout + "".join(path.read_text() for path in (tmp_path / "results/monitor").iterdir())
    assert (done.rows[MARKER]["verdict"], "q=kept" in written, "decoy-secret" in written) == ("fail", True, False)


@pytest.fixture(scope="module")
def locked_python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    run(folder, "PIPELINE-1/6.2/first-match-wins", "--service=core=$python -c 'import sys; print(sys.executable)'")
    return printed_by_core(folder)


def beside_a_bare_stack(folder, python, mode):
    if subprocess.run(["unshare", "-rn", "true"]).returncode:
        pytest.skip("OVOS's default port needs a network namespace")
    command = [
        "unshare",
        "-rn",
        python,
        "-B",
        Path(__file__).with_name("bare_stack.py"),
        os.environ["OVOS_CONFORM"],
        mode,
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode in (0, 1) and not done.stderr, done.stdout + done.stderr
    done.rows = {row["id"]: row for row in json.loads((folder / "results/monitor/results.json").read_text())["clauses"]}
    return done


@pytest.mark.parametrize(("mode", "failing"), [("sound", []), ("doubled", [MARKER])])
def test_a_fault_in_a_stack_that_it_did_not_start_is_named(tmp_path, locked_python, mode, failing):
    done = beside_a_bare_stack(tmp_path, locked_python, mode)
    assert [name for name, row in done.rows.items() if row["verdict"] == "fail"] == failing, done.stdout
    assert (done.returncode, done.rows[MARKER]["verdict"]) == (len(failing), "fail" if failing else "pass")


def test_a_secure_bus_is_verified_and_sent_nothing(tmp_path, locked_python):
    done = beside_a_bare_stack(tmp_path, locked_python, "secure")
    assert (done.rows[MARKER]["verdict"], (tmp_path / "received").exists()) == ("fail", False)
    assert "decoy-secret" not in done.stdout + json.dumps(done.rows)


def test_in_a_run_a_finding_names_its_sender_and_case_and_only_selected_rows_show(tmp_path):
    other = "PIPELINE-1/6.2/first-match-wins"
    fault = "--fault=duplicate ovos.utterance.handled"
    assert list(run(tmp_path, other, fault).rows) == [other]
    done = run(tmp_path, MARKER, fault)
    (finding,) = [each for each in done.rows[MARKER]["findings"] if each["case"] == "monitor"]
    assert (finding["sender"], finding["near"][0].startswith(f"in {MARKER} ")) == ("core", True)
    again = conform("monitor", *tmp_path.glob("results/transcripts/*"), f"--only={MARKER}", cwd=tmp_path)
    assert (again.returncode, finding["seen"] in again.stdout) == (1, True)
