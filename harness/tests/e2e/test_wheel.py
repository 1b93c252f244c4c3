"""The wheel, installed below a home folder, on a machine that lacks the program's libraries."""

import fcntl
import json
import os
import re
import shutil
import ssl
import subprocess
import sys
import threading
import zipfile
from collections.abc import Iterable
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from test_subject import SKILL, package

ROOT = Path(__file__).resolve().parents[3]
PLAIN = ROOT / "build/ovos-conform"  # $OVOS_CONFORM may be a sanitised build
OURS = ("libwebsockets", "libjansson", "libgit2", "libglib-2", "libcurl", "libmd4c", "libmbed")
CLAUSE = "STOP-1/3.1/one-broadcast"
NAMESPACE = ["unshare", "--map-root-user", "--mount"]
COVER = 'while [ "$1" != -- ]; do mount --bind "$1" "$2" || exit 99; shift 2; done; shift; exec "$@"'

Word = str | Path
Done = subprocess.CompletedProcess[str]


def output_of(*command: Word) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def libraries_of(program: Path) -> dict[str, Path]:
    found = re.findall(r"(\S+) => (/.+) \(0x", output_of("ldd", program))
    return {name: Path(path).resolve() for name, path in found}


@pytest.fixture(name="home", scope="module")
def home_fixture(tmp_path_factory: pytest.TempPathFactory, worker_id: str) -> Path:
    """Holds the wheel, and a virtual environment with it. All workers share it."""
    base = tmp_path_factory.getbasetemp()
    home = (base if worker_id == "master" else base.parent) / "an author's home"
    home.mkdir(exist_ok=True)
    with (home / "guard").open("w") as guard:
        fcntl.flock(guard, fcntl.LOCK_EX)
        if not (home / "venv/bin/ovos-conform").exists():
            output_of("env", "-u", "MAKEFLAGS", "make", "-C", ROOT, "build/wheel-tools/installed")
            wheel = output_of(ROOT / "build/wheel-tools/bin/python", ROOT / "ci/wheel/build.py", PLAIN, home).strip()
            output_of(sys.executable, "-m", "venv", home / "venv")
            output_of(home / "venv/bin/python", "-m", "pip", "install", "-q", "--no-index", wheel)
    return home


def elsewhere(command: list[Word], folder: Path, covers: Iterable[tuple[Word, Word]] = (), **env: str) -> Done:
    """Runs a command with our libraries, their plugins too, hidden. Each of `covers` is a file and what it hides."""
    if subprocess.run([*NAMESPACE, "true"], capture_output=True).returncode:
        pytest.skip("hiding the machine's libraries takes user namespaces")
    places = {path.parent for path in libraries_of(PLAIN).values()}
    hidden = {path.resolve() for place in places for name in OURS for path in place.glob(f"{name}*.so.*")}
    hidden |= {path for place in places for path in place.glob("libwebsockets-evlib*")}
    pairs = [word for pair in [*((os.devnull, path) for path in hidden), *covers] for word in pair]
    words = [*NAMESPACE, "sh", "-c", COVER, "sh", *pairs, "--", *command]
    return subprocess.run(words, cwd=folder, env=os.environ | env, capture_output=True, text=True)


def installed(home: Path, folder: Path, *arguments: str, covers: Iterable[tuple[Word, Word]] = (), **env: str) -> Done:
    warm = {"HOME": str(home), "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")}
    return elsewhere([home / "venv/bin/ovos-conform", *arguments], folder, covers, **warm | env)


def verdicts(folder: Path) -> dict[str, str]:
    results = json.loads((folder / "results/results.json").read_text())
    assert "files" in json.dumps(results["sandbox"])
    return {row["id"]: row["verdict"] for row in results["clauses"]}


def test_it_starts_where_the_built_program_cannot(home: Path, tmp_path: Path) -> None:
    assert "error while loading shared libraries" in elsewhere([PLAIN, "--version"], tmp_path).stderr
    assert installed(home, tmp_path, "--version").stdout == output_of(PLAIN, "--version")
    assert CLAUSE in installed(home, tmp_path, "list").stdout
    # Python needs some of the others, such as OpenSSL, so they cannot be hidden.
    program = next(home.glob("venv/lib/*/site-packages/ovos_conform/ovos-conform"))
    borrowed = {name.split(".")[0] for name, path in libraries_of(program).items() if home not in path.parents}
    assert borrowed <= {"libc", "libm", "libresolv", "libz"}


def test_it_has_its_tag_and_every_librarys_notice(home: Path) -> None:
    path = next(home.glob("*.whl"))
    assert re.search(r"-py3-none-manylinux_2_\d+_", path.name)
    if "bookworm" in Path("/etc/os-release").read_text():
        assert "manylinux_2_34_" in path.name, "docs/installing.md promises glibc 2.34"
    with zipfile.ZipFile(path) as wheel:
        info = next(file for file in zipfile.Path(wheel).iterdir() if file.name.endswith(".dist-info"))
        files = message_from_bytes((info / "METADATA").read_bytes()).get_all("License-File", [])
        texts = {name: (info / "licenses" / name).read_text(encoding="utf-8") for name in files}
        libraries = {file.name for file in zipfile.Path(wheel, "ovos_conform.libs/").iterdir()}
    sources = dict(re.findall(r"^(lib\S+) (\S+)=", texts["BUNDLED.txt"], re.M))
    assert sources.keys() == libraries
    assert all(texts[f"bundled/{source}.txt"] for source in sources.values())
    assert texts["LICENSE"] == (ROOT / "LICENSE").read_text()
    assert "LESSER" in texts["common-licenses/LGPL-2.1"]


def test_it_judges_a_clause(home: Path, tmp_path: Path) -> None:
    done = installed(home, tmp_path, "run", CLAUSE)
    assert done.returncode == 0, done.stdout + done.stderr
    assert verdicts(tmp_path) == {CLAUSE: "pass"}


def test_it_judges_a_skill_from_the_skills_own_folder(home: Path, tmp_path: Path) -> None:
    package(tmp_path, "skill", "opm.skill", SKILL.replace("stop", "greet"), {"guest/locale/en-US/greet.intent": "hi"})
    done = installed(home, tmp_path / "skill", "run", "--subject", ".")
    assert done.returncode == 0, done.stdout + done.stderr
    assert verdicts(tmp_path / "skill")["INTENT-2/2/base-names"] == "pass"


def test_it_installs_uv_without_python3_venv(home: Path, tmp_path: Path) -> None:
    (tmp_path / "empty").mkdir()
    (tmp_path / "pip.py").write_text("raise SystemExit('the current folder was imported from')")
    covers = [(tmp_path / "empty", folder) for folder in Path("/usr/lib").glob("python3*/ensurepip")]
    # Offline, uv ends the run as soon as it is there.
    done = installed(home, tmp_path, "run", CLAUSE, covers=covers, XDG_CACHE_HOME=str(tmp_path), UV_OFFLINE="1")
    assert list(tmp_path.glob("ovos-conform/tools/uv-*/uv")), done.stderr


def test_it_finds_another_distributions_authorities(home: Path, tmp_path: Path) -> None:
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            asked.append(self.path)
            self.send_error(404)

    (tmp_path / "ssl").mkdir()
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    output_of(*make.split(), "-out", certificate, "-keyout", key)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        url = f"https://localhost:{server.server_port}"

        def visit() -> str:
            pins = (f"--channel={url}/curl.txt", f"git+{url}/libgit2@dev")
            covers = [(tmp_path / "ssl", "/etc/ssl")]
            return "".join(
                installed(home, tmp_path, "lock", pin, covers=covers, SSL_CERT_FILE="").stderr for pin in pins
            )

        refused = visit()
        assert not asked, refused
        shutil.copy(certificate, tmp_path / "ssl/ca-bundle.pem")
        said = visit()
        server.shutdown()
    assert {path.split("/")[1] for path in asked} == {"curl.txt", "libgit2"}, said
