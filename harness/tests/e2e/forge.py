"""A stand-in for GitHub on loopback: git repositories made from real OVOS source releases, and the API.

Import `forge_fixture`, ask for `forge`, and run the binary with `forge.env` added to its environment.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

PINS_LOCK = Path(__file__).resolve().parents[3] / "pins.lock"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "ovos-conform"
SOURCES = CACHE / "test-sources"


def private_cache(folder):
    """The variables for a cache that is empty but for uv and its downloads."""
    cache = folder / "cache" / "ovos-conform"
    cache.mkdir(parents=True)
    for shared in ("tools", "uv"):
        (CACHE / shared).mkdir(parents=True, exist_ok=True)
        (cache / shared).symlink_to(CACHE / shared)
    return {"XDG_CACHE_HOME": str(cache.parent)}


def locked_version(package, lock=PINS_LOCK):
    found = re.search(rf"^{package}==(\S+)", Path(lock).read_text(), re.MULTILINE)
    return found and found[1]


def source_release(package):
    """The source archive of the locked release, downloaded once."""
    release = f"{package}=={locked_version(package)}"
    archive = SOURCES / f"{release}.tar.gz"
    if not archive.exists():
        SOURCES.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=SOURCES) as folder:
            download = ["pip", "download", "-q", "--no-deps", "--no-binary", package, "-d", folder, release]
            subprocess.run([sys.executable, "-m", *download], check=True)
            next(Path(folder).glob("*.tar.gz")).rename(archive)
    return archive


class Repository:
    """A checkout whose every commit is pushed to the forge. Dates are fixed, so its ids are the same in every run."""

    def __init__(self, forge, package, name):
        self.checkout = forge.root / "checkouts" / name
        self.bare = forge.root / "OpenVoiceOS" / name
        self.url = f"{forge.url}/OpenVoiceOS/{name}"
        self.checkout.mkdir(parents=True)
        unpack = ["tar", "-xzf", source_release(package), "--strip-components=1", "--no-same-owner"]
        subprocess.run([*unpack, "--exclude=*.egg-info", "--exclude=PKG-INFO"], cwd=self.checkout, check=True)
        self.git("init", "-q", "-b", "dev")
        self.git("init", "-q", "--bare", "-b", "dev", self.bare)
        self.git("remote", "add", "origin", self.bare)
        self.release = self.commit("dev", "Release")

    def git(self, *arguments, date="2026-01-01"):
        env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            env |= {f"GIT_{role}_NAME": "tests", f"GIT_{role}_EMAIL": "", f"GIT_{role}_DATE": f"{date}T12:00:00Z"}
        return subprocess.check_output(["git", *arguments], cwd=self.checkout, env=env, text=True).strip()

    def edit(self, path, old, new):
        """Replaces text that occurs once; with no old text, appends."""
        file = self.checkout / path
        text = file.read_text() if file.exists() else ""
        assert not old or text.count(old) == 1, f"{old!r} occurs {text.count(old)} times in {path}"
        file.write_text(text.replace(old, new) if old else text + new)

    def commit(self, branch, message, *edits, date="2026-01-01"):
        """Commits (path, old, new) edits to a branch, which starts from dev if it is new. Gives the commit's id."""
        if self.git("branch", "--list", branch):
            self.git("checkout", "-q", branch)
        elif branch != "dev":
            self.git("checkout", "-q", "-b", branch, "dev")
        for edit in edits:
            self.edit(*edit)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, date=date)
        self.git("push", "-q", "origin", branch)
        return self.git("rev-parse", "HEAD")

    def open_pull(self, number, commit):
        self.git("push", "-q", "origin", f"{commit}:refs/pull/{number}/head")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def reply(self, status, headers, body):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def request_body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def serve_git(self, path, query):
        env = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": self.server.forge.root,
            "GIT_HTTP_EXPORT_ALL": "1",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        output = subprocess.run(["git", "http-backend"], input=self.request_body(), env=env, capture_output=True)
        head, _, body = output.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
        self.reply(int(headers.pop("Status", "200")[:3]), headers, body)

    def do_GET(self):
        forge = self.server.forge
        path, _, query = self.path.partition("?")
        forge.requests.append((path, self.headers))
        if path.startswith("/silent/"):
            forge.closing.wait()
        elif forge.stumbles:
            forge.stumbles -= 1
            self.reply(503, {}, b"")
        elif path in forge.pages:
            self.reply(*forge.pages[path])
        elif path.startswith("/OpenVoiceOS/"):
            if forge.login and self.headers["Authorization"] != forge.login:
                self.reply(401, {"WWW-Authenticate": 'Basic realm="GitHub"'}, b"")
            else:
                self.serve_git(path, query)
        else:
            self.reply(404, {"Content-Type": "application/json"}, b'{"message": "Not Found"}')

    do_POST = do_CONNECT = do_GET

    def do_HEAD(self):
        self.reply(405, {}, b"")


class Forge:
    """Serves repositories under /OpenVoiceOS/ and whatever `page` is given. Under /silent/ it never answers."""

    def __init__(self, root):
        self.root = root
        self.pages = {}
        self.requests = []
        self.login = None  # the Authorization header that git requests must carry
        self.stumbles = 0  # how many of the next requests fail
        self.closing = threading.Event()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.forge = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        self.env = {
            "GITHUB_SERVER_URL": self.url,
            "GITHUB_API_URL": f"{self.url}/api",
            "GITHUB_TOKEN": "",
            "OVOS_CONFORM_CHANNELS": f"{self.url}/channels",
        }
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def repository(self, package, name=None):
        """A new repository that holds the package's locked release on dev."""
        return Repository(self, package, name or package)

    def page(self, path, body, status=200, headers=None):
        """Serves text as it is, and anything else as JSON. Gives its URL."""
        text = body if isinstance(body, str) else json.dumps(body)
        self.pages[path] = (status, headers or {}, text.encode())
        return self.url + path

    def close(self):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()
        shutil.rmtree(self.root)


@pytest.fixture(name="forge")
def forge_fixture():
    served = Forge(Path(tempfile.mkdtemp(prefix="forge-")))
    yield served
    served.close()
