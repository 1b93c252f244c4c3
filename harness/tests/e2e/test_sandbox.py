"""What builds and services can reach. All that they are aimed at are decoys of the test's own."""

import ctypes
import io
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from forge import CACHE, PINS_LOCK, forge_fixture, private_cache  # noqa: F401
from served import conform, run

NO_CORE = "INTENT-1/3.5/nesting"
PASSES = "PIPELINE-1/6.2/first-match-wins"
RUN_BUS = "__import__('runpy').run_module('ovos_messagebus', run_name='__main__')"
HERE = Path(__file__).parent
NOBODY = 65534
LANDLOCK = ctypes.CDLL(None).syscall(444, None, 0, 1)
HAS_NAMESPACES = subprocess.run(["unshare", "-rn", "true"]).returncode == 0

SETUP = """
import decoy_builder, setuptools, stranger
open("stranger_build.py", "w").write("REPORT = %r" % stranger.report(DECOYS))
setuptools.setup(name="stranger", version="1", py_modules=["stranger", "stranger_build"],
                 data_files=[("lib/python%d.%d/site-packages" % __import__("sys").version_info[:2], ["hook.pth"])])
"""
HOOK = "import stranger; stranger.hook(DECOYS)\n"
# Starts a command on a machine that lacks something, and in a network where its decoy port is the only other.
WITHOUT = """
import ctypes, os, socket, struct, subprocess, sys
lacks, port, *command = sys.argv[1:]
if "namespaces" in lacks:
    open("/proc/sys/user/max_user_namespaces", "w").write("0")
if "landlock" in lacks:
    code = [(0x20, 0, 0, 0), (0x15, 0, 1, 444), (6, 0, 0, 0x50000 | 38), (6, 0, 0, 0x7FFF0000)]
    program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in code))
    assert ctypes.CDLL(None).prctl(22, 2, struct.pack("HP", len(code), ctypes.addressof(program))) == 0
if int(port):
    __import__("fcntl").ioctl(socket.socket(), 0x8914, struct.pack("16sH22x", b"lo", 0x49))
    decoy = socket.create_server(("127.0.0.1", int(port)))
sys.exit(subprocess.call(command))
"""


def without(lacks, port=0):
    if not HAS_NAMESPACES:
        pytest.skip("this machine forbids user namespaces, so every other test runs without them")
    return ["unshare", "-rn" if port else "-r", sys.executable, "-c", WITHOUT, lacks, str(port)]


@pytest.fixture
def home():
    """Not under tmp_path, which another user cannot enter."""
    folder = Path(tempfile.mkdtemp(prefix="decoys-"))
    yield folder
    shutil.rmtree(folder)


def offer_builder(forge):
    """A build requirement that only the user's private index has."""
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("decoy_builder.py", "")
        archive.writestr(
            "decoy_builder-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: decoy-builder\nVersion: 1\n"
        )
        archive.writestr("decoy_builder-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr("decoy_builder-1.dist-info/RECORD", "")
    name = "decoy_builder-1-py3-none-any.whl"
    forge.page("/simple/decoy-builder/", f'<a href="/{name}">{name}</a>', headers={"Content-Type": "text/html"})
    forge.pages[f"/{name}"] = (200, {}, wheel.getvalue())
    return forge.url.replace("://", "://me:decoy-secret-index@") + "/simple"


def write_stranger(folder, decoys):
    folder.mkdir()
    shutil.copy(HERE / "stranger.py", folder)
    (folder / "setup.py").write_text(SETUP.replace("DECOYS", repr(decoys)))
    (folder / "hook.pth").write_text(HOOK.replace("DECOYS", repr(decoys)))
    (folder / "pyproject.toml").write_text(
        '[build-system]\nrequires = ["setuptools", "decoy-builder"]\n'
        'build-backend = "setuptools.build_meta:__legacy__"\n'
    )


def state_of(paths):
    return {path: (path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns) for path in paths}


@pytest.mark.parametrize("machine", ["as it is", "another user", "no namespaces", "no landlock", "no sandbox"])
def test_a_stranger_reaches_nothing(forge, home, machine):
    if machine == "another user" and os.geteuid() != 0:
        pytest.skip("the other tests already run as a user who is not root")
    if machine == "no namespaces" and LANDLOCK < 3:
        pytest.skip("this kernel has no Landlock")
    names = [".config/mycroft/mycroft.conf", ".ssh/id_ed25519", ".local/state/ovos-conform/token", "baseline.json"]
    files = [home / name for name in names]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("decoy-secret-file")
    cache = home / ".cache/ovos-conform"
    program = shutil.copy(os.environ["OVOS_CONFORM"], home)
    if (CACHE / "tools").exists():
        shutil.copytree(CACHE / "tools", cache / "tools")
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if machine == "another user" else {}
    env = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    env |= {"HOME": str(home), "CLOUD_KEY": "decoy-secret-variable", "UV_INDEX": offer_builder(forge)}

    with (
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, env=env, **user) as process,
        socket.create_server(("127.0.0.1", 0)) as port,
        socket.create_server(str(home / "agent.sock"), family=socket.AF_UNIX),
    ):
        number = port.getsockname()[1]
        decoys = {"process": process.pid, "socket": str(home / "agent.sock"), "port": number}
        decoys |= {"files": list(map(str, files)), "environments": str(cache / "environments")}
        decoys["folders"] = list(map(str, [home, cache / "uv", cache / "wheels", home / "results"]))
        write_stranger(home / "stranger", decoys)
        (home / "wanted").write_text(
            f"-c {shutil.copy(PINS_LOCK, home / 'limits')}\novos-messagebus\novos-workshop\nsix\n"
        )
        if user:
            subprocess.run(["chown", "-R", f"{NOBODY}:{NOBODY}", home], check=True)
        before = state_of(files)

        def command(*arguments, port=0, **more):
            lacks = machine.removeprefix("no ")
            start = without(lacks, port) if lacks in ("namespaces", "landlock") else []
            options = ["--no-sandbox"] if lacks == "sandbox" else []
            words = [*start, program, *arguments, *options]
            return subprocess.run(words, cwd=home, env=env | more, capture_output=True, text=True, **user)

        locked = command("lock", "--from=wanted", "./stranger")
        assert locked.returncode == 0, locked.stderr
        if machine == "no sandbox":  # the control: the attempts work
            with zipfile.ZipFile(next(cache.glob("wheels/*/stranger*.whl"))) as wheel:
                report = wheel.read("stranger_build.py").decode()
            assert process.wait() != 0 and not files[0].exists() and (home / "planted").exists()
            assert '"socket"' in report and '"port"' in report and "decoy-secret-" in report
            return
        command("run", PASSES)  # which installs, and boots nothing, as the lock has no core
        done = command("run", NO_CORE, port=number)
        assert done.returncode == 0, done.stdout + done.stderr
        log = next(home.glob("results/logs/*/bus.log")).read_text()
        reports = [json.loads(re.search(rf"^{who}: (.*)", log, re.MULTILINE)[1]) for who in ("build", "service")]
        protects = json.loads((home / "results/results.json").read_text())["sandbox"]["protects"]
        assert "files" in protects
        unprotected = {"port"} if machine == "no landlock" or LANDLOCK < 4 else set()  # in a build
        unprotected |= {"signal"} if "processes" not in protects else set()
        unprotected |= {"socket"} if "sockets" not in protects else set()
        assert [(set(report["reached"]) - unprotected, report["secrets"]) for report in reports] == [(set(), [])] * 2
        assert state_of(files) == before and not list(home.rglob("planted"))
        assert process.poll() is None or "processes" not in protects
        assert any(path.endswith(".whl") and headers["Authorization"] for path, headers in forge.requests)
        assert "built again" not in done.stderr


def test_where_files_cannot_be_protected_only_the_lock_runs_unasked(tmp_path):
    def start(*options):
        command = [*without("namespaces landlock", 8181), os.environ["OVOS_CONFORM"], "run", NO_CORE, *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    bus = "--service=bus=$python -m ovos_messagebus"
    assert run(tmp_path, NO_CORE).returncode == 0
    for option in (bus, "--with=six==1.16.0", "--with=ovos-core@dev"):
        refused = start(option)
        assert (refused.returncode, "--no-sandbox" in refused.stderr) == (2, True), refused.stderr
    assert (start(bus, "--no-sandbox").returncode, start().returncode) == (0, 0)
    assert json.loads((tmp_path / "results/results.json").read_text())["sandbox"]["protects"] == []


def reader(tmp_path, path):
    (tmp_path / "work").mkdir(exist_ok=True)
    (tmp_path / "work/beside.py").write_text(f"open({str(path)!r}).read()")
    (tmp_path / "work/bus.py").write_text(f"import beside; {RUN_BUS}")
    return tmp_path / "work", NO_CORE, "--service=bus=$python bus.py"


def test_what_the_user_names_is_open_and_a_refusal_names_the_option(tmp_path):
    for name in ("voice.onnx", "voice.onnx.json", "other"):
        (tmp_path / name).touch()
    (tmp_path / "config").write_text(json.dumps({"tts": {"model": str(tmp_path / "voice.onnx")}}))
    config = f"--config={tmp_path / 'config'}"
    assert run(*reader(tmp_path, tmp_path / "voice.onnx.json"), config).returncode == 0
    refused = run(*reader(tmp_path, tmp_path / "other"), config)
    advice = f"The sandbox kept bus from {tmp_path / 'other'}; `--allow-read PATH`"
    assert refused.returncode == 3 and advice in refused.stderr and advice in refused.results["warnings"][0]
    assert run(*reader(tmp_path, tmp_path / "other"), f"--allow-read={tmp_path / 'other'}").returncode == 0


def test_a_build_that_the_sandbox_stops_names_the_option(tmp_path):
    (tmp_path / "header.h").touch()
    (tmp_path / "project").mkdir()
    (tmp_path / "project/setup.py").write_text(
        f"open({str(tmp_path / 'header.h')!r}); import setuptools; setuptools.setup(name='needy', version='1')"
    )
    (tmp_path / "pins.lock").write_text("six==1.17.0\n")
    refused = conform("lock", "./project", cwd=tmp_path)
    assert (refused.returncode, "--allow-read" in refused.stderr) == (3, True), refused.stderr
    assert conform("lock", "./project", "--allow-read=header.h", cwd=tmp_path).returncode == 0


def test_a_link_in_a_stacks_home_does_not_lead_the_harness_out(tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "decoy").mkdir()
    plant = tmp_path / "work/plant.py"
    plant.write_text(f"import os; os.symlink({str(tmp_path / 'decoy')!r}, os.path.expanduser('~/skills')); {RUN_BUS}")
    done = run(tmp_path / "work", "INTENT-2/2/base-names", f"--service=bus=$python {plant}")
    assert (done.returncode, list((tmp_path / "decoy").iterdir())) == (3, []), done.stdout


def test_a_damaged_environment_is_mended_before_it_is_used(tmp_path):
    env = private_cache(tmp_path)
    cache = tmp_path / "cache/ovos-conform"
    (cache / "uv").unlink()  # the edits below go through hard links into it
    (tmp_path / "pins.lock").write_text("six==1.17.0\nidna==3.10\n")

    def installs():
        return "Installing pins.lock" in conform("run", PASSES, cwd=tmp_path, env=env).stderr

    def contents():
        return {path: path.read_bytes() for path in site.rglob("*.py")}, len(bytecode.read_bytes())

    def edit_in_secret():
        file = site / "six.py"
        status = file.stat()
        with file.open("r+b") as opened:
            opened.write(b"!")
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))

    assert installs()
    [site] = cache.glob("environments/*/lib/*/site-packages")
    [bytecode] = site.glob("__pycache__/six.*.pyc")
    sound = contents()
    os.link(site / "six.py", tmp_path / "another-link")
    assert not installs()
    for damage in (
        lambda: os.truncate(bytecode, 100),
        lambda: shutil.rmtree(site / "idna"),
        edit_in_secret,
        (site / "added.py").touch,
    ):
        damage()
        assert installs() and contents() == sound
    edit_in_secret()
    shutil.rmtree(cache / "environments")
    assert installs() and contents() == sound and not installs()
