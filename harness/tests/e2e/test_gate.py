"""A pre-flight as a required check: its colour, what it tells beside the verdicts, and its short ways."""

import json
import os
import pty
import re
import subprocess
import time

import pytest
from forge import forge_fixture, locked_version  # noqa: F401
from served import PLANTS, conform, run

CLAUSE = "PIPELINE-1/9.3/end-marker-follows"
SERVICE = "ovos_core/intent_services/service.py"
COMMENT = "        # §9.5: universal end-marker\n"
STRAY_FRAME = (SERVICE, COMMENT, f"{COMMENT}        self.bus.emit(message.reply('echo'))\n")
NOTE = (SERVICE, "", "\n# A note.\n")
FIELD = "    updated_session: Optional[Session] = None\n"
TWICE = "_s = PlaybackService.handle_speak\nPlaybackService.handle_speak = lambda *both: (_s(*both), _s(*both))\n"
NOWHERE = "http://127.0.0.1:9"


def plant(name):
    return SERVICE, "", "\n" + (PLANTS / f"{name}.txt").read_text()


@pytest.fixture
def core(forge):
    return forge.repository("ovos-core")


@pytest.fixture
def preflight(forge, tmp_path):
    def start(*arguments, code, only=(CLAUSE,), **env):
        selection = [f"--only={selector}" for selector in only]
        done = conform("preflight", *selection, *arguments, cwd=tmp_path, env=forge.env | env)
        assert done.returncode == code, done.stdout + done.stderr
        if code != 2:
            done.comparison = json.loads((tmp_path / "results/comparison.json").read_text())
            done.results = json.loads((tmp_path / "results/results.json").read_text())
            done.summary = (tmp_path / "results/summary.md").read_text()
        return done

    return start


def wire_of(done):
    return [(entry["package"], entry["topic"], entry["field"], entry["change"]) for entry in done.comparison["wire"]]


def open_pull(forge, core, number, head, base):
    core.open_pull(number, head)
    forge.page(f"/api/repos/OpenVoiceOS/ovos-core/pulls/{number}", {"state": "open", "base": {"ref": base}})
    forge.page(f"/api/repos/OpenVoiceOS/ovos-core/compare/{base}...{head}", {"behind_by": 0})


def test_a_pull_request_is_compared_with_its_own_base(preflight, forge, core):
    core.commit("master", "Released")
    harmful = core.commit("dev", "Harmful", STRAY_FRAME)
    open_pull(forge, core, 1, harmful, "master")
    assert preflight("ovos-core#1", code=1).comparison["worse"][0]["id"] == CLAUSE
    assert "nothing to compare" in preflight("ovos-core@dev", code=2).stderr
    assert preflight(core.checkout, f"--base={core.checkout}=origin/master", code=1)
    assert "names neither" in preflight(core.checkout, "--base=ovos-audio=master", code=2).stderr


def test_a_stacked_pull_request_is_not_blamed_for_its_parent(preflight, forge, core):
    core.commit("parent", "Harmful", STRAY_FRAME)
    core.git("branch", "child")
    open_pull(forge, core, 2, core.commit("child", "Harmless", NOTE), "parent")
    done = preflight("ovos-core#2", code=0)
    assert (done.comparison["wire"], done.comparison["cost"]) == ([], [])


def test_a_checkout_that_is_its_own_base_is_no_green(preflight, core):
    core.commit("dev", "Harmful", STRAY_FRAME)
    core.git("remote", "remove", "origin")
    preflight(core.checkout, code=2)


def test_half_a_fix_is_changed_and_shows_both_symptoms(preflight, forge):
    manager = forge.repository("ovos-plugin-manager")
    manager.edit("ovos_plugin_manager/templates/pipeline.py", FIELD, f"{FIELD}    lang: Optional[str] = None\n")
    only = ["PIPELINE-1/4.1/plugin-declares-language"]
    done = preflight(manager.checkout, code=0, only=only)
    assert {(finding["was"], finding["seen"]) for finding in done.comparison["changed"][0]["findings"]} == {
        ("missing", "null")
    }
    assert "was missing, now null" in done.stdout and "was `missing`, now `null`" in done.summary
    preflight(manager.checkout, "--strict", code=1, only=only)


def test_a_real_skills_fix_is_better(preflight):
    done = preflight("--subject=ovos-skill-count==0.0.8a1", "ovos-skill-count==0.0.9a1", code=0, only=["INTENT-2"])
    assert done.comparison["better"] and not done.comparison["worse"]


def test_a_gap_is_carried_to_a_later_version(core, tmp_path):
    version = "ovos_core/version.py"
    core.edit(version, f"VERSION_MAJOR = {locked_version('ovos-core').partition('.')[0]}", "VERSION_MAJOR = 99")
    done = run(tmp_path, "STOP-1/4.2", f"--with={core.checkout}", "--override=ovos-core>=0")
    assert (done.returncode, "Known gaps carried to a later version" in done.stdout) == (0, True), done.stdout
    assert "stop-second-pong-counts, recorded for ovos-core" in (tmp_path / "results/summary.md").read_text()


def test_a_change_that_starts_only_when_preloaded_is_no_green(preflight, core):
    core.edit(*plant("submodule"))
    done = preflight(core.checkout, code=3)
    assert "without the preloader" in done.stdout and "no attribute 'websocket'" in done.summary


def test_a_fault_that_comes_and_goes_is_caught_by_a_section_and_cleared_by_no_rerun(preflight, core):
    core.edit(*plant("fifth"))
    done = preflight(core.checkout, code=1, only=["PIPELINE-1/9"])
    reruns = [change["reruns"] for change in done.comparison["worse"] if "reruns" in change]
    assert reruns and {rerun["base"] for rerun in reruns} == {"never"}


def test_a_base_that_flakes_does_not_condemn_a_change(preflight, core, tmp_path):
    # The base's fault comes only after the run that is cached.
    gate = tmp_path / "open"
    gate.mkdir()
    condition = f"__import__('os').listdir({str(gate)!r})"
    core.commit(
        "dev", "Flaky", (SERVICE, COMMENT, f"{COMMENT}        if {condition}: self.bus.emit(message.reply('echo'))\n")
    )
    core.edit(*NOTE)
    preflight(core.checkout, f"--allow-read={gate}", code=0)
    (gate / "now").touch()
    done = preflight(core.checkout, f"--allow-read={gate}", code=0)
    assert [change["reruns"] for change in done.comparison["changed"]] == [{"base": "always", "candidate": "always"}]


def test_what_breaks_no_clause_shows_in_cost_and_on_the_wire(preflight, core):
    core.edit(*plant("costly"))
    source = (core.checkout / SERVICE).read_text()
    (core.checkout / SERVICE).write_text(source.replace("mycroft.audio.play_sound", "a.new.topic"))
    done = preflight(core.checkout, "--strict", code=1, only=["PIPELINE-1/5.1", "PIPELINE-1/5.2"])
    assert not done.comparison["worse"]
    assert {re.sub(r" (after|at) .*", "", entry["what"]) for entry in done.comparison["cost"]} == {
        "the fastest turn",
        "the memory of core",
    }
    changes = {(entry["package"], entry["topic"], entry["change"]) for entry in done.comparison["wire"]}
    assert {("ovos-core", "mycroft.audio.play_sound", "gone"), ("ovos-core", "a.new.topic", "added")} <= changes
    assert "ovos-core no longer sends mycroft.audio.play_sound" in done.summary and "the fastest turn" in done.summary


def test_only_what_a_change_can_reach_is_judged_again(preflight, forge):
    audio = forge.repository("ovos-audio")
    audio.edit("ovos_audio/service.py", "", f"\n{TWICE}")
    only = [CLAUSE, "AUDIO-1/3/speech-is-played"]
    short, whole = preflight(audio.checkout, code=1, only=only), preflight(audio.checkout, "--all", code=1, only=only)
    assert (
        [change["id"] for change in short.comparison["worse"]]
        == [only[1]]
        == [change["id"] for change in whole.comparison["worse"]]
    )
    reused = {row["id"]: {case.get("reused") for case in row["cases"]} for row in short.results["clauses"]}
    assert reused == {CLAUSE: {True}, only[1]: {None}} and whole.results["reach"]["reused"] == 0
    assert "Taken from the base, since the change cannot reach them: 1." in short.summary


def test_an_edit_and_a_repeat_need_no_network(preflight, forge, core):
    core.commit("harmless", "Note", NOTE)
    preflight("ovos-core@harmless", code=0)
    offline = {"https_proxy": NOWHERE, "HTTPS_PROXY": NOWHERE, "UV_HTTP_RETRIES": "0"}
    core.edit(SERVICE, "", f"# {time.time()}\n")
    assert "Building ovos-core" in preflight(core.checkout, code=0, **offline).stderr
    forge.stumbles = 100
    assert "as it was last fetched" in preflight("ovos-core@harmless", code=0, **offline).summary


def test_debug_lends_the_terminal_to_a_breakpoint(core, tmp_path):
    core.edit(SERVICE, COMMENT, f"{COMMENT}        print('here I am'); breakpoint()\n")
    core.edit(SERVICE, "", "\ntry: 1 / 0\nexcept Exception: __import__('traceback').print_exc()\n")
    ours, theirs = pty.openpty()
    command = [
        os.environ["OVOS_CONFORM"],
        "run",
        "PIPELINE-1/9.3/unmatched-payload",
        f"--with={core.checkout}",
        "--debug",
        "--timeout-scale=0.1",
    ]
    with subprocess.Popen(command, cwd=tmp_path, stdin=theirs, stdout=theirs, stderr=theirs) as harness:
        os.close(theirs)
        shown, prompts = "", 0
        while True:
            try:
                shown += os.read(ours, 65536).decode(errors="replace")
            except OSError:
                break
            if shown.count("(Pdb) ") > prompts:
                prompts += 1
                time.sleep(4 if prompts == 1 else 0)  # longer than any wait of this run
                os.write(ours, b"p message.msg_type.upper()\n" if prompts == 1 else b"c\n")
    assert harness.returncode == 0, shown
    assert "'OVOS.UTTERANCE.HANDLE'" in shown and "here I am" in shown and '"ovos.utterance.handled"' in shown
    assert f"> {core.checkout / SERVICE}(" in shown and f'File "{core.checkout / SERVICE}"' in shown


def test_a_release_that_drops_the_stop_of_old_skills_shows_on_the_wire(preflight, tmp_path):
    (tmp_path / "list").write_text("ovos-core\novos-messagebus\novos-bus-client==2.8.3a1\n")
    assert conform("lock", "--from=list", "--as-of=2026-08-14", cwd=tmp_path).returncode == 0
    done = preflight("ovos-bus-client==2.8.2a1", "--strict", code=1, only=["STOP-1/5.2"])
    assert ("ovos-core", "mycroft.stop", None, "gone") in wire_of(done)


def test_a_release_whose_plain_skills_leave_the_poll_open_shows(preflight):
    pins = ["--with=ovos-workshop==9.8.18a1", "ovos-workshop==9.8.16a2"]
    done = preflight(*pins, code=0, only=["CONVERSE-1/4.2/silence-times-out"])
    assert ("ovos-workshop", "ovos.converse.pong", None, "gone") in wire_of(done)
    turns = [time for stack in done.results["stacks"] for case, time in stack["turns"].items() if "plain" in case]
    assert len(turns) == 3 and min(turns)[0] >= 0.5  # the poll's timer
