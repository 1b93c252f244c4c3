"""What `run` makes of a lock that is wrong, and of a cache that is shared or half built."""

import json
import os
import re
import subprocess

import pytest
from forge import PINS_LOCK, forge_fixture, private_cache  # noqa: F401

CLAUSE = "PIPELINE-1/9.3/end-marker-follows"
# With no bus in the lock nothing boots, and the run ends as soon as the environment is there.
SMALL = "six==1.17.0\nidna==3.10\ncolorama==0.4.6 ; sys_platform == 'win32'\n"


@pytest.fixture
def start(tmp_path):
    def start_run(lock, *options, **env):
        if lock:
            (tmp_path / "pins.lock").write_bytes(lock.encode())
        command = [os.environ["OVOS_CONFORM"], "run", CLAUSE, *options]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=tmp_path, env=os.environ | env, **pipes)

    return start_run


def installed(folder):
    return {name: pin["version"] for name, pin in json.loads((folder / "results.json").read_text())["pins"].items()}


@pytest.mark.parametrize(
    ("lock", "code", "message"),
    [
        (f"idna==3.10\nsix==1.17.0 --hash=sha256:{'0' * 64}\n", 2, r"pins.lock:2: wrong hash: the file of six"),
        ("idna==3.10\n\nsix==0.0.99\n", 2, r"pins.lock:3: the package index has no six 0.0.99"),
        ("python-dateutil==2.9.0.post0\nsix==1.4.1\n", 3, r"pins.lock:2: .*python-dateutil.* requires `six>=1.5`"),
        (f"idna==3.10\npadacioso @ git+URL@{'1' * 40}\n", 2, r"pins.lock:2: \S+ has no commit \"1111"),
    ],
)
def test_a_lock_that_cannot_be_installed_names_its_line(start, forge, lock, code, message):
    run = start(lock.replace("URL", forge.repository("padacioso").url))
    said = run.communicate()[0]
    assert run.returncode == code and re.search(message, said), said


def test_a_lock_saved_on_windows_gives_the_same_environment(start, tmp_path):
    start(PINS_LOCK.read_text(), "--out", "clean").communicate()
    said = start("\ufeff" + PINS_LOCK.read_text().strip().replace("\n", "\r\n")).communicate()[0]
    assert "Installing" not in said
    assert installed(tmp_path / "results") == installed(tmp_path / "clean")


def test_runs_share_a_cache_that_a_killed_run_left_half_built(start, tmp_path):
    cache = private_cache(tmp_path)
    with start(SMALL, **cache) as victim:
        while not list(tmp_path.glob("cache/ovos-conform/environments/*/pyvenv.cfg")):
            assert victim.poll() is None
        victim.kill()
    for receipt in tmp_path.glob("cache/ovos-conform/environments/*/installed.json"):
        receipt.unlink()

    first = start(SMALL, "--out", "first", **cache)
    second = start(None, "--out", "second", **cache)
    said = first.communicate()[0] + second.communicate()[0]
    assert said.count("Installing pins.lock") == 1
    assert installed(tmp_path / "first") == installed(tmp_path / "second") == {"idna": "3.10", "six": "1.17.0"}
    assert list(tmp_path.glob("cache/ovos-conform/environments/*/lib/*/site-packages/__pycache__/six.*.pyc"))


def test_an_environment_that_is_not_used_expires(start, tmp_path):
    cache = private_cache(tmp_path)
    start("six==1.17.0", **cache).communicate()
    start("six==1.16.0", **cache).communicate()
    for environment in tmp_path.glob("cache/ovos-conform/environments/*"):
        os.utime(environment, (0, 0))
    start("six==1.17.0", **cache).communicate()
    start("six==1.15.0", **cache).communicate()
    kept = tmp_path.glob("cache/ovos-conform/environments/*/lib/*/site-packages/six-*")
    assert sorted(path.name for path in kept) == ["six-1.15.0.dist-info", "six-1.17.0.dist-info"]
