"""`preflight` and `bisect` on the real stack, with changes to real OVOS source on a loopback forge."""

import json
import os
import shutil
import subprocess

import pytest
from forge import forge_fixture, locked_version, private_cache  # noqa: F401

CLAUSE = "PIPELINE-1/9.3/end-marker-follows"
SERVICE = "ovos_core/intent_services/service.py"
COMMENT = "        # §9.5: universal end-marker\n"
ECHO = "self.bus.emit(message.reply('echo'))\n"

HARMLESS = ("README.md", "", "\nA note.\n")
STRAY_FRAME = (SERVICE, COMMENT, f"{COMMENT}        {ECHO}")
# The same, but only if something sets ovos_bus_client.ECHO.
OBEY_ECHO = (SERVICE, COMMENT, f"{COMMENT}        if hasattr(__import__('ovos_bus_client'), 'ECHO'): {ECHO}")
SET_ECHO = "\nimport ovos_bus_client\novos_bus_client.ECHO = True\n"
PULL = "/api/repos/OpenVoiceOS/ovos-core/pulls/7"


@pytest.fixture
def core(forge):
    return forge.repository("ovos-core")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "results"


@pytest.fixture
def conform(forge, tmp_path):
    def run(*arguments, code, **env):
        done = subprocess.run(
            [os.environ["OVOS_CONFORM"], *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | forge.env | env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == code, done.stdout
        return done.stdout

    return run


@pytest.fixture
def preflight(conform):
    return lambda *arguments, **expected: conform("preflight", "--only", CLAUSE, *arguments, **expected)


def changed(out, direction):
    return [change["id"] for change in json.loads((out / "comparison.json").read_text())[direction]]


def core_pin(folder):
    return json.loads((folder / "results.json").read_text())["pins"]["ovos-core"]


def files_of(folder):
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.rglob("*") if path.is_file()}


def test_a_harmless_branch_passes_and_a_harmful_one_names_its_clause(preflight, core, out):
    harmless = core.commit("harmless", "Note", HARMLESS)
    preflight("ovos-core@harmless", code=0)
    assert changed(out, "worse") == changed(out, "better") == []
    assert (core_pin(out / "base")["commit"], core_pin(out)["commit"]) == (core.release, harmless)

    core.commit("harmful", "Echo", STRAY_FRAME)
    said = preflight("ovos-core@harmful", code=1)
    assert "The base's results are cached" in said
    assert changed(out, "worse") == [CLAUSE]
    assert CLAUSE in said and CLAUSE in (out / "summary.md").read_text()


def test_branches_of_two_repositories_that_are_harmful_only_together(preflight, forge, core, out):
    core.commit("obey", "Obey", OBEY_ECHO)
    forge.repository("ovos-bus-client").commit("echo", "Echo", ("ovos_bus_client/__init__.py", "", SET_ECHO))
    preflight("ovos-core@obey", code=0)
    preflight("ovos-bus-client@echo", code=0)
    preflight("ovos-core@obey", "ovos-bus-client@echo", code=1)
    assert changed(out, "worse") == [CLAUSE]


def test_a_branch_and_a_dirty_checkout_are_merged_and_the_lock_replays(conform, preflight, core, out, tmp_path):
    core.commit("obey", "Obey", OBEY_ECHO)
    core.git("checkout", "-q", "dev")
    core.edit("ovos_core/echo.py", "", SET_ECHO)
    core.edit("ovos_core/__init__.py", "", "\nimport ovos_core.echo\n")
    core.git("init", "-q", "nested")
    untouched = files_of(core.checkout)
    preflight("ovos-core@obey", core.checkout, code=1)
    assert changed(out, "worse") == [CLAUSE]
    assert files_of(core.checkout) == untouched

    # Nothing is left but the folder of results, which has moved.
    shutil.rmtree(core.checkout)
    moved = out.rename(tmp_path / "moved")
    conform("run", CLAUSE, "--pins", moved / "pins.lock", code=1, **private_cache(tmp_path))
    assert core_pin(out) == core_pin(moved)


def test_what_dev_already_broke_is_not_blamed_on_the_change(preflight, core, out):
    core.commit("harmless", "Note", HARMLESS)
    core.commit("dev", "Echo", STRAY_FRAME)
    preflight("ovos-core@harmless", code=0)
    assert changed(out, "better") == []
    preflight("ovos-core@harmless", "--no-merge", code=0)
    assert changed(out, "better") == [CLAUSE]
    preflight("ovos-core@dev", "--base", "lock", code=1)
    assert core_pin(out / "base") == {"version": locked_version("ovos-core"), "commit": None}


def test_a_conflict_names_its_files_and_leaves_no_old_summary(preflight, core, out):
    core.commit("one", "One", STRAY_FRAME)
    core.commit("two", "Two", OBEY_ECHO)
    out.mkdir()
    (out / "summary.md").write_text("## ovos-conform: nothing got worse")
    assert f"conflicts in\n    {SERVICE}" in preflight("ovos-core@one", "ovos-core@two", code=3)
    assert not (out / "summary.md").exists()


def test_a_pull_request_s_warning_and_no_token_reach_the_reports(preflight, forge, core, out):
    head = core.commit("harmless", "Note", HARMLESS)
    core.open_pull(7, head)
    forge.page(PULL, {"state": "open", "merged": False, "base": {"ref": "dev"}, "head": {"sha": head}})
    forge.page(f"/api/repos/OpenVoiceOS/ovos-core/compare/dev...{head}", {"ahead_by": 1, "behind_by": 2})
    said = preflight("ovos-core#7", code=0, GITHUB_TOKEN="s3cret")
    assert "is 2 commits behind its base" in said and "2 commits behind" in (out / "summary.md").read_text()
    assert dict(forge.requests)[PULL]["Authorization"] == "Bearer s3cret"
    assert "s3cret" not in said and not any(b"s3cret" in content for _, content in files_of(out).values())


@pytest.mark.parametrize(
    ("status", "body", "warning"),
    [
        (200, {"state": "closed", "merged": True}, "ovos-core#7 is already merged"),
        (200, {"state": "closed", "merged": False}, "ovos-core#7 is closed"),
        (403, {"message": "API rate limit exceeded for 127.0.0.1."}, "rate limit is used up"),
        (502, "<html>Bad gateway</html>", "HTTP 502"),
        (None, None, "timed out"),
    ],
)
def test_the_api_costs_a_warning_and_the_run_goes_on(preflight, forge, core, status, body, warning):
    core.open_pull(7, core.commit("one", "One", STRAY_FRAME))
    core.commit("two", "Two", OBEY_ECHO)
    forge.page(PULL, body, status)
    silent = {} if status else {"GITHUB_API_URL": f"{forge.url}/silent", "OVOS_CONFORM_NETWORK_TIMEOUT": "4"}
    # The conflict comes after the API is asked, and spares booting a stack.
    said = preflight("ovos-core#7", "ovos-core@two", code=3, **silent)
    assert said.index(warning) < said.index("conflicts in")


def test_an_override_lifts_a_cap_for_the_candidate_on_the_record(preflight, forge, out):
    client = forge.repository("ovos-bus-client")
    client.commit("v3", "Three", ("ovos_bus_client/version.py", "VERSION_MAJOR = 2", "VERSION_MAJOR = 3"))
    assert "depends on ovos-bus-client" in preflight("ovos-bus-client@v3", code=3)
    preflight("ovos-bus-client@v3", "--override", "ovos-bus-client>=3", code=0)
    assert json.loads((out / "results.json").read_text())["overrides"] == ["ovos-bus-client>=3"]
    assert json.loads((out / "base/results.json").read_text())["overrides"] == []


def test_bisect_names_the_guilty_commit_and_skips_one_that_does_not_boot(conform, core):
    crash = "\nraise SystemExit('broken')\n"
    core.commit("dev", "Note", HARMLESS)
    core.commit("dev", "Crash", ("ovos_core/__init__.py", "", crash))
    core.commit("dev", "Mend", ("ovos_core/__init__.py", crash, ""))
    guilty = core.commit("dev", "Echo", STRAY_FRAME)
    core.commit("dev", "Undo the note", ("README.md", HARMLESS[2], ""))
    said = conform("bisect", CLAUSE, core.checkout, core.release, "dev", code=0)
    assert "Skipped" in said and "may hold the change" not in said
    assert said.splitlines()[-1] == f"First to differ: ovos-core {guilty} (Echo)"


def test_bisect_names_the_release_that_mended_a_clause(conform):
    said = conform("bisect", "PIPELINE-1/7.1/pipeline-id-stamped", "ovos-core", "3.2.0a1", "3.2.3a1", code=0)
    assert said.splitlines()[-1] == "First to differ: ovos-core 3.2.1a1"


@pytest.mark.parametrize(
    ("ends", "cause"),
    [
        ("3.2.1a1 3.2.0a1", "name the older release first"),
        ("3.2.0a1 99.0", "ovos-core has no release 99.0"),
        ("dev nope", 'no branch, tag or commit "nope"'),
        ("side dev", "is not an ancestor of"),
        ("dev side", "give the same findings"),
    ],
)
def test_bisect_refuses_ends_with_nothing_between(conform, core, ends, cause):
    core.commit("side", "Note", HARMLESS)
    assert cause in conform("bisect", CLAUSE, "ovos-core", *ends.split(), code=2)
