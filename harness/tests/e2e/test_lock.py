"""`lock`, with the real package index and real OVOS source on a loopback forge."""

import base64
import os
import re
import shutil
import subprocess

import pytest
from forge import PINS_LOCK, forge_fixture, locked_version, private_cache  # noqa: F401
from served import run

BUS_VERSION = "ovos_messagebus/version.py"
NEEDS_OVOS = '    "ovos-spec-tools>=1.11.0a1",\n    "ovos-utils>=0.3.5,<1.0.0",\n'
STABLE = "ovos_core>=1.3.1,<1.4.0\novos-audio>=0.4.0,<0.5.0\novos-plugin-manager>=0.9.0,<0.10.0\novos-skill-none<1\n"


@pytest.fixture
def pins(tmp_path):
    return tmp_path / "pins.lock"


@pytest.fixture
def lock(forge, pins):
    shutil.copy(PINS_LOCK, pins)

    def run(*arguments, code=0, **env):
        before = pins.read_bytes()
        done = subprocess.run(
            [os.environ["OVOS_CONFORM"], "lock", *map(str, arguments)],
            cwd=pins.parent,
            env=os.environ | forge.env | env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == code, done.stdout
        assert code == 0 or pins.read_bytes() == before
        return done.stdout

    return run


def test_the_committed_lock_is_what_lock_writes(lock, pins):
    assert "nothing moved" in lock()
    assert pins.read_text() == PINS_LOCK.read_text()


def test_a_release_moves_nothing_else(lock, pins):
    said = lock("Ovos_Core==3.2.1a1")
    assert f"ovos-core {locked_version('ovos-core')} -> 3.2.1a1 (downgrade)" in said
    assert "1 moved" in said
    assert re.search(r"ovos-core==3.2.1a1 \\\n +--hash=sha256:", pins.read_text())


def test_a_git_pin_records_its_commit_and_update_follows_its_ref(lock, forge, pins):
    bus = forge.repository("ovos-messagebus")
    first = bus.commit("feat/x", "First", date="2026-02-01")
    pins.write_text("six==1.16.0\n")
    lock("ovos-messagebus@feat/x")
    assert f"ovos-messagebus @ git+{bus.url}@{first}  # feat/x\n" in pins.read_text()
    assert locked_version("six", pins) == "1.16.0"

    second = bus.commit("feat/x", "Second", date="2026-11-01")
    assert "six 1.16.0 -> " in lock("--update")
    assert f"@{second}  # feat/x\n" in pins.read_text()
    lock("--as-of", "2026-06-01")
    assert f"@{first}  # feat/x\n" in pins.read_text()


def test_a_folder_that_is_no_checkout_becomes_a_snapshot(lock, forge, pins):
    folder = forge.repository("ovos-messagebus").checkout
    shutil.rmtree(folder / ".git")
    assert "snapshot of" in lock(folder)
    commit = re.search(r"snapshots.git@(\w+)", pins.read_text())[1]
    subprocess.run(
        ["git", "-C", pins.with_name("snapshots.git"), "cat-file", "-e", f"{commit}:{BUS_VERSION}"], check=True
    )


def test_the_repository_comes_from_the_metadata(lock, forge):
    said = lock("ovos-padatious@dev", code=2)
    assert f"{forge.url}/OpenVoiceOS/ovos-padatious-pipeline-plugin: no such repository" in said


def test_dev_moves_every_ovos_package_and_no_other(lock, forge, pins):
    padacioso = forge.repository("padacioso")
    padacioso.git("push", "-q", "origin", "dev:master")
    subprocess.run(["git", "-C", padacioso.bare, "symbolic-ref", "HEAD", "refs/heads/master"], check=True)
    ahead = padacioso.commit("dev", "Unreleased", ("pyproject.toml", NEEDS_OVOS, ""))
    pins.write_text(f"padacioso=={locked_version('padacioso')}\nsix==1.16.0\n")
    lock("--dev")
    assert f"padacioso @ git+{padacioso.url}@{ahead}  # dev\n" in pins.read_text()
    assert locked_version("six", pins) == "1.16.0"


def test_a_cap_blocks_until_it_is_overridden(lock, forge, pins):
    client = forge.repository("ovos-bus-client")
    client.commit("v3", "Three", ("ovos_bus_client/version.py", "VERSION_MAJOR = 2", "VERSION_MAJOR = 3"))
    said = lock("ovos-bus-client@v3", code=3)
    assert re.search(r"(ovos|hivemind)-[\w-]+\S* depends on ovos-bus-client\S*<3", said), said

    assert "1 moved" in lock("ovos-bus-client@v3", "--override", "ovos-bus-client>=3")
    assert "# override: ovos-bus-client>=3\n" in pins.read_text()
    assert "ovos-bus-client @ git+" in pins.read_text()


def test_a_move_that_a_pin_forces_is_printed(lock, forge):
    bus = forge.repository("ovos-messagebus")
    bus.commit("old", "Cap", ("pyproject.toml", '"tornado~=6.0, >=6.0.3"', '"tornado==6.4.2"'))
    assert re.search(r"tornado .* -> 6.4.2 \(downgrade\)", lock("ovos-messagebus@old"))


def test_as_of_leaves_out_what_did_not_exist(lock, pins):
    pins.write_text("ovos-messagebus==0.2.1a6\novos-phal-plugin-tools==0.0.4a1\n")
    assert "Leaving out ovos-phal-plugin-tools" in lock("--as-of", "2025-06-01")
    assert locked_version("ovos-messagebus", pins).startswith("0.0.")


def test_from_takes_nameless_git_lines_floors_extras_and_comments(lock, forge, pins):
    bus = forge.repository("ovos-messagebus")
    wanted = pins.with_name("requirements.txt")
    wanted.write_text(f"# the stack\ngit+{bus.url}@dev  # tip\nRequests[socks] >= 2.26\nsix==1.16.0\n")
    assert re.search(r"PIPELINE-1 will be absent: the lock lacks .*ovos-core", lock("--from", wanted))
    text = pins.read_text()
    assert f"ovos-messagebus @ git+{bus.url}@{bus.release}  # dev\n" in text
    assert "requests[socks]==" in text and locked_version("pysocks", pins)
    assert locked_version("six", pins) == "1.16.0"
    assert not locked_version("ovos-core", pins)


def test_a_channel_gets_the_caps_that_its_file_lacks(lock, forge, pins):
    forge.page("/channels/constraints-stable.txt", STABLE)
    lock("--channel", "stable")
    assert locked_version("ovos-core", pins) == "1.3.1"
    assert locked_version("ovos-utils", pins) == "0.8.4"
    assert int(locked_version("setuptools", pins).split(".")[0]) < 81
    assert locked_version("ovos-messagebus", pins) and not locked_version("ovos-media", pins)
    assert "nothing moved" in lock("--update")


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("ovos-conform-no-such-package==1", 2, "unknown package"),
        ("ovos-conform-no-such-package@dev", 2, "unknown package"),
        ("ovos-core==0.0.0.0.1", 2, "has no ovos-core==0.0.0.0.1"),
        ("ovos-core=3", 2, "a pin is NAME==VERSION"),
        ("ovos-messagebus@nope", 2, 'no branch, tag or commit "nope"'),
        ("ovos-messagebus#7", 2, "no pull request #7"),
        ("ovos-messagebus@dev ovos-messagebus==0.0.10", 2, "a release cannot be merged"),
        ("ovos-core@git+FORGE/OpenVoiceOS/ovos-messagebus@dev", 2, "holds the package ovos-messagebus, not ovos-core"),
        (".", 2, "no Python project"),
        ("../nowhere", 2, "no such folder"),
        ("ovos-messagebus@broken", 3, "SyntaxError"),
        ("git+FORGE/silent/repository@dev", 3, "silent for 2 s"),
        ("--channel FORGE/silent/file.txt", 3, "timed out"),
        ("--channel testing", 2, "constraints-testing.txt: HTTP 404"),
        ("--channel FORGE/page.html", 2, "an HTML page"),
        ("--channel stabel", 2, "a channel is stable, testing, alpha"),
        ("--as-of 01/02/2026", 2, "YYYY-MM-DD"),
        ("--from missing.txt", 2, "missing.txt: No such file"),
    ],
)
def test_bad_input_names_its_cause_and_leaves_the_lock(lock, forge, arguments, code, cause):
    forge.repository("ovos-messagebus").commit("broken", "Break", (BUS_VERSION, "", "def (\n"))
    forge.page("/page.html", "\n<!DOCTYPE html>\n<html><body>ovos-core</body></html>")
    patience = {"OVOS_CONFORM_NETWORK_TIMEOUT": "2"} if "silent" in arguments else {}
    assert cause in lock(*arguments.replace("FORGE", forge.url).split(), code=code, **patience)


@pytest.mark.parametrize("in_url", [False, True])
def test_a_token_opens_a_private_repository_and_is_written_nowhere(lock, forge, pins, in_url):
    bus = forge.repository("ovos-messagebus")
    forge.login = "Basic " + base64.b64encode(b"x-access-token:s3cret").decode()
    assert "valid login" in lock("ovos-messagebus@dev", code=2)
    if in_url:
        private = "git+" + bus.url.replace("://", "://x-access-token:s3cret@")
        said = lock(f"{private}@nope", code=2) + lock(f"{private}@dev")
    else:
        said = lock("ovos-messagebus@dev", GITHUB_TOKEN="s3cret")
    assert bus.release in pins.read_text()
    assert "s3cret" not in said + pins.read_text()


def test_a_branch_may_give_way_to_a_folder_of_branches(lock, forge, pins):
    repository = forge.repository("padacioso")
    pins.write_text("six==1.16.0\n")
    earlier = None
    for branch in ("fix", "fix/a", "fix"):
        if earlier:
            repository.git("checkout", "-q", "dev")
            repository.git("push", "-q", "origin", f":{earlier}")
            repository.git("branch", "-q", "-D", earlier)
        commit = repository.commit(earlier := branch, f"On {branch}")
        lock(f"git+{repository.url}@{branch}")
        assert commit in pins.read_text()


def test_a_commit_that_was_pushed_away_is_asked_for_by_its_id(lock, forge, pins):
    repository = forge.repository("padacioso")
    commit = repository.commit("gone", "Soon gone")
    repository.git("push", "-q", "origin", ":gone")
    repository.git("-C", repository.bare, "config", "uploadpack.allowAnySHA1InWant", "true")
    pins.write_text("six==1.16.0\n")
    lock(f"git+{repository.url}@{commit}")
    assert commit in pins.read_text()


def test_dev_outlasts_a_missing_repository_and_a_server_that_stumbles(lock, forge, pins):
    repository = forge.repository("padacioso")
    pins.write_text(f"padacioso=={locked_version('padacioso')}\nquebra-frases=={locked_version('quebra-frases')}\n")
    forge.stumbles = 2
    assert "quebra-frases stays as it is locked" in lock("--dev")
    assert f"@{repository.release}  # dev" in pins.read_text()


def test_a_proxy_needs_no_scheme(lock, forge):
    said = lock("git+https://forge.invalid/a/b", code=3, https_proxy=forge.url.removeprefix("http://"))
    assert "malformed" not in said and forge.requests[0][0] == "forge.invalid:443"


def test_a_project_whose_version_and_files_come_from_git(lock, forge, pins):
    repository = forge.repository("padacioso")
    repository.git("rm", "-qr", ".")
    (repository.checkout / "tagged").mkdir()
    project = '[project]\nname = "tagged"\ndynamic = ["version"]\n[tool.setuptools_scm]\n'
    builder = '[build-system]\nrequires = ["setuptools", "setuptools-scm"]\nbuild-backend = "setuptools.build_meta"\n'
    files = [("pyproject.toml", "", project + builder), ("tagged/__init__.py", "", ""), ("tagged/a.voc", "", "a")]
    repository.commit("dev", "Tagged", *files)
    repository.git("tag", "v1.2.3")
    pins.write_text("six==1.16.0\n")

    def installed(pin, cache):
        env = private_cache(pins.parent / cache)
        lock(pin, **env)
        pins_of_run = run(pins.parent, "PIPELINE-1/6.2", env=env).results["pins"]
        assert list(pins.parent.glob(f"{cache}/**/site-packages/tagged/a.voc"))
        return pins_of_run["tagged"]["version"]

    assert installed(repository.checkout, "first") == "1.2.3"
    repository.edit("tagged/__init__.py", "", "# edited\n")
    assert installed(repository.checkout, "second").startswith("1.2.4.dev")


def test_a_checkout_with_a_reftable_is_told_how_to_convert_it(lock, forge):
    checkout = forge.repository("padacioso").checkout
    (checkout / ".git/config").write_text("[core]\nrepositoryformatversion = 1\n[extensions]\nrefStorage = reftable\n")
    assert "git refs migrate" in lock(checkout, code=2, ASAN_OPTIONS="detect_leaks=0")  # libgit2 1.5 leaks there
