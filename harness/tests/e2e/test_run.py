"""`run` on the real stack: its verdicts, its reports, and what it does when the stack or the machine goes wrong."""

import contextlib
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from served import descendants, impostor, is_alive, of_suites, printed_by_core, run, until

ROOT = Path(__file__).resolve().parents[3]
PASSES = "PIPELINE-1/6.2/first-match-wins"
ALSO_PASSES = "PIPELINE-1/5.1/unknown-id-logged"
HAS_A_GAP = "PIPELINE-1/9.2/matched-payload"


def processes_naming(text):
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if text.encode() in (folder / "cmdline").read_bytes():
                found.append(folder.name)
        except OSError:
            continue
    return found


def test_a_run_from_an_empty_folder_judges_and_reports(tmp_path):
    done = run(tmp_path, PASSES.lower(), HAS_A_GAP)
    assert (done.returncode, done.verdicts) == (0, {PASSES: "pass", HAS_A_GAP: "xfail"}), done.stdout
    assert "\x1b" not in done.stdout + done.stderr
    assert done.stdout.splitlines()[-1].startswith("2 clauses: 1 pass, 1 xfail")
    out = tmp_path / "results"
    assert (out / "pins.lock").read_text() == (ROOT / "pins.lock").read_text()
    assert len(ElementTree.parse(out / "junit.xml").findall(".//testcase")) >= 2
    frames = [json.loads(line) for path in (out / "transcripts").iterdir() for line in path.open()]
    assert {f["sender"] for f in frames if f["frame"]["type"] == "ovos.intent.matched"} == {"core"}


def test_a_finding_with_no_gap_fails_and_is_explained(tmp_path):
    (tmp_path / "none").mkdir()
    done = run(tmp_path, HAS_A_GAP, "--gaps=none")
    assert done.returncode == 1
    [finding] = of_suites(done.rows[HAS_A_GAP]["findings"])
    assert (finding["seen"], finding["gap"]) == ('data.intent_name is "$skill:go"', None)
    file, line = re.search(r"(suites/\S+\.c):(\d+)", done.stdout).groups()
    assert finding["label"] in (ROOT / file).read_text().splitlines()[int(line) - 1]
    for words in ("sent", "expected", "seen", f"ovos-conform run {HAS_A_GAP}"):
        assert words in done.stdout


@pytest.mark.parametrize(
    "option",
    [
        "NO-SUCH-1",
        "--bridge=maybe",
        "--repeat=0",
        "--shard=3/2",
        "--shuffle=x",
        "--service=toaster=x",
        "--fault=lose x",
        "--fault=alter a=b x",
        "--nope",
    ],
)
def test_bad_usage_exits_2_and_writes_nothing(tmp_path, option):
    done = run(tmp_path, PASSES, option)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, []), done.stderr


def test_a_folder_of_the_users_is_not_emptied(tmp_path):
    shutil.copy(ROOT / "pins.lock", tmp_path)
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs/mine").touch()
    assert run(tmp_path, PASSES, "--out=.").returncode == 2
    assert (tmp_path / "logs/mine").exists()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([impostor("crash")], "no module named zorp"),
        ([impostor("crash", service="bus")], "no module named zorp"),
        ([impostor("hang"), "--timeout-scale=0.1"], "waiting for ever"),
        (["--service=core=/no/such/program"], "no such program"),
    ],
)
def test_a_failed_boot_exits_3_with_the_end_of_the_log(tmp_path, options, words):
    done = run(tmp_path, PASSES, *options)
    assert (done.returncode, done.verdicts, words in done.stdout) == (3, {PASSES: "error"}, True), done.stdout
    assert "\x1b" not in done.stdout


def test_a_service_that_does_not_boot_costs_its_own_rows_only(tmp_path):
    row = "MSG-1/2.3/unknown-context-ignored"
    done = run(tmp_path, row, PASSES, impostor("crash", service="gui"))
    cases = {case["case"]: case["verdict"] for case in done.rows[row]["cases"]}
    assert (done.returncode, done.verdicts[PASSES], cases.pop("gui")) == (3, "pass", "error")
    assert set(cases.values()) == {"pass"}


def test_a_core_that_only_answers_probes_passes_nothing(tmp_path):
    done = run(tmp_path, "PIPELINE-1", "MSG-1", impostor("mute"), "--timeout-scale=0.3")
    on_core = [
        (row["id"], case["case"], case["verdict"])
        for row in done.rows.values()
        for case in row.get("cases", [])
        if (tmp_path / "results/logs" / case.get("stack", "") / "core.log").exists()
        and case["case"] not in ("skill", "library", "bridge")
    ]
    assert len(on_core) > 150
    assert [case for case in on_core if case[2] in ("pass", "xpass", "absent")] == []
    assert done.returncode == 1


def test_the_case_that_kills_a_service_fails_alone(tmp_path):
    done = run(tmp_path, PASSES, ALSO_PASSES, impostor("die-on", "'\"third\"]'"))
    assert (done.returncode, done.verdicts) == (1, {PASSES: "fail", ALSO_PASSES: "pass"}), done.stdout
    assert [finding["seen"] for finding in done.rows[PASSES]["findings"]] == ["core died"]
    assert "dying now" in done.stdout


def test_a_death_that_does_not_recur_is_unstable(tmp_path):
    done = run(
        tmp_path, PASSES, impostor("die-on", "'\"third\"]'", tmp_path / "died"), "--no-sandbox"
    )  # to leave that mark
    assert (done.returncode, done.verdicts) == (1, {PASSES: "unstable"}), done.stdout


def test_a_flood_meets_its_limit(tmp_path):
    done = run(tmp_path, PASSES, impostor("flood-log"), "--timeout-scale=10")
    assert (done.returncode, "flooded" in done.stdout) == (3, True), done.stdout


@pytest.mark.parametrize("mode", ["huge-frame", "bad-utf-8"])
def test_an_unusual_frame_changes_no_verdict(tmp_path, mode):
    assert run(tmp_path, ALSO_PASSES, impostor(mode)).verdicts == {ALSO_PASSES: "pass"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_a_stopped_run(tmp_path, stop):
    marker = str(tmp_path / "started")
    command = [os.environ["OVOS_CONFORM"], "run", PASSES, impostor("daemon", marker)]
    with subprocess.Popen(
        command, cwd=tmp_path, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as harness:
        until(lambda: processes_naming(f"time.sleep(600)\0{marker}"))
        harness.send_signal(stop)
    until(lambda: not processes_naming(marker))
    assert run(tmp_path, PASSES).verdicts == {PASSES: "pass"}


def forked_core(harness):
    for pid in descendants(harness.pid):
        with contextlib.suppress(OSError):
            if Path(f"/proc/{pid}/comm").read_text() == "ovos_core\n":
                return pid
    return None


def test_a_preloaded_service_is_isolated_and_ends_with_a_killed_run(tmp_path):
    isolated = run(tmp_path, PASSES).results["isolation"] == "namespace"
    command = [os.environ["OVOS_CONFORM"], "run", "PIPELINE-1/4.4/ten-second-default"]
    with subprocess.Popen(command, cwd=tmp_path, env={**os.environ, "GITHUB_TOKEN": "hunter2"}) as harness:
        until(lambda: forked_core(harness))
        core, everyone = Path(f"/proc/{forked_core(harness)}"), descendants(harness.pid)
        secret_seen = b"hunter2" in (core / "environ").read_bytes()
        own_network = (core / "ns/net").readlink() != Path("/proc/self/ns/net").readlink()
        harness.kill()
    assert (secret_seen, own_network) == (False, isolated)
    until(lambda: not any(is_alive(pid) for pid in everyone))


def test_services_that_start_afresh_give_the_same_verdicts(tmp_path):
    assert run(tmp_path, PASSES, HAS_A_GAP, "--no-preload").verdicts == {PASSES: "pass", HAS_A_GAP: "xfail"}


def test_a_stack_sees_no_secret_and_no_network(tmp_path):
    done = run(tmp_path, PASSES, impostor("describe"), env={"GITHUB_TOKEN": "hunter2"})
    seen = json.loads(printed_by_core(tmp_path))
    assert "hunter2" not in json.dumps(seen)
    assert not Path(seen["env"]["HOME"]).exists()
    if done.results["isolation"] == "namespace":
        assert not {"eth0", *(name for _, name in socket.if_nameindex() if name.startswith("en"))} & {
            *seen["interfaces"]
        }


# A network of the test's own, in which it can hold port 8181 and forbid further user namespaces.
TWO_RUNS_BESIDE_A_BUS = """
import fcntl, json, socket, struct, subprocess, sys
fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH22x", b"lo", 0x41))
open("/proc/sys/user/max_user_namespaces", "w").write("0")
other = socket.create_server(("127.0.0.1", 8181))
runs = [subprocess.Popen([*sys.argv[1:], f"--out={name}"]) for name in "ab"]
codes = [run.wait() for run in runs]
other.setblocking(False)
try:
    other.accept()
    sys.exit("a stack connected to port 8181")
except BlockingIOError:
    sys.exit(max(codes))
"""


def test_two_runs_without_namespaces_leave_each_other_and_port_8181_alone(tmp_path):
    if run(tmp_path, PASSES).results["isolation"] != "namespace":
        pytest.skip("this machine forbids user namespaces, so every other test runs without them")
    command = ["unshare", "-rn", sys.executable, "-c", TWO_RUNS_BESIDE_A_BUS, os.environ["OVOS_CONFORM"], "run", PASSES]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "free loopback ports" in done.stderr) == (0, True), done.stdout + done.stderr
    for name in "ab":
        results = json.loads((tmp_path / name / "results.json").read_text())
        assert (results["isolation"], results["clauses"][0]["verdict"]) == ("ports", "pass")


def test_the_table_of_legacy_topics_agrees_with_ovos_spec_tools(tmp_path):
    script = tmp_path / "table.py"
    script.write_text(
        "import json\n"
        "from ovos_spec_tools.messages import MIGRATION_MAP\n"
        "print(json.dumps({old: new.value for old, new in MIGRATION_MAP.items()}))\n"
    )
    run(tmp_path, PASSES, f"--service=core=$python {script}")
    theirs = json.loads(printed_by_core(tmp_path))
    ours = re.findall(r'^    \{"(\S+)", "(\S+)"\},$', (ROOT / "harness/ovos/renamed.c").read_text(), re.M)
    assert len(ours) > 20
    # suites/support/legacy_registration.c speaks these.
    registrations = {"detach_intent", "detach_skill", "mycroft.skill.enable_intent", "mycroft.skill.disable_intent"}
    assert {legacy: topic for topic, legacy in ours} == {old: theirs[old] for old in theirs.keys() - registrations}


@pytest.mark.parametrize(
    ("fault", "clause", "seen"),
    [
        ("duplicate ovos.intent.matched", "PIPELINE-1/9.2/matched-before-dispatch", "2"),
        ("drop ovos.intent.matched from core", "PIPELINE-1/9.2/matched-before-dispatch", "missing"),
        ("delay 0.3 ovos.intent.matched", "PIPELINE-1/9.2/matched-before-dispatch", "reversed"),
        ('alter context.skill_id="a b" *:*', "PIPELINE-1/7.1/skill-id-stamped", 'context.skill_id is "a b"'),
    ],
)
def test_a_planted_fault_is_found(tmp_path, fault, clause, seen):
    done = run(tmp_path, clause, f"--fault={fault}")
    assert (done.returncode, {finding["seen"] for finding in of_suites(done.rows[clause]["findings"])}) == (1, {seen})
