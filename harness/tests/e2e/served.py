"""Running the program; and a real daemon on a free loopback port, with the stand-in forge and the test's targets."""

import contextlib
import http.client
import json
import os
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

PATIENCE = 600
PLANTS = Path(__file__).with_name("plants")


def conform(*arguments, cwd=None, env=None):
    command = [os.environ["OVOS_CONFORM"], *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True)


def impostor(*words, service="core"):
    return f"--service={service}=$python {Path(__file__).with_name('impostor.py')} {' '.join(map(str, words))}"


def run(folder, *arguments, env=None):
    done = conform("run", *arguments, cwd=folder, env=env)
    path = folder / "results/results.json"
    done.results = json.loads(path.read_text()) if path.exists() else None
    done.rows = {row["id"]: row for row in done.results["clauses"]} if done.results else {}
    done.verdicts = {name: row["verdict"] for name, row in done.rows.items()}
    return done


def of_suites(items):
    """Those cases or findings of a row that are not its monitor's."""
    return [item for item in items if item["case"] != "monitor"]


def printed_by_core(folder):
    return next(folder.glob("results/logs/*/core.log")).read_text().splitlines()[-1]


def planted(name):
    return impostor("plant", PLANTS / f"{name}.txt")


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return value


def descendants(root):
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            parents[int(stat.parent.name)] = int(stat.read_text().rpartition(")")[2].split()[1])
    found = [root]
    for pid in found:
        found += [child for child, parent in parents.items() if parent == pid]
    return found[1:]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class Daemon:
    def __init__(self, folder, forge):
        self.folder, self.forge = folder, forge
        self.state = folder / "state"
        self.targets = folder / "targets.json"
        self.process = None
        self.watch([{"name": "nowhere", "channel": f"{forge.url}/no-such-channel"}])

    def watch(self, targets, at="never", **more):
        self.targets.write_text(json.dumps({"format": 1, "at": at, "targets": targets, **more}))

    def start(self, *options, **env):
        command = [os.environ["OVOS_CONFORM"], "serve", "--port=0", "--state", self.state, "--targets", self.targets]
        env = os.environ | self.forge.env | {"OVOS_CONFORM_NETWORK_TIMEOUT": str(PATIENCE)} | env
        command += ["--allow", f"{self.forge.url}/silent", *options]
        self.process = subprocess.Popen(command, cwd=self.folder, env=env, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().split()[-1]
        self.port = int(self.url.strip("/").rpartition(":")[2])
        self.token = (self.state / "token").read_text()
        return self

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def stop(self):
        """A sanitized daemon that leaked would not exit 0."""
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.communicate()
            assert self.process.returncode == 0

    def request(self, method, path, body=None, **headers):
        if method != "GET":
            headers = {"Authorization": f"Bearer {self.token}"} | headers
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            text = json.dumps(body) if isinstance(body, dict) else body
            connection.request(method, path, text, {name: value for name, value in headers.items() if value})
            response = connection.getresponse()
            return response.status, response.read().decode()

    def get(self, path):
        status, text = self.request("GET", f"/api/{path}")
        assert status == 200, text
        return text if path.endswith((".md", ".txt")) else json.loads(text)

    def submit(self, kind="run", **fields):
        status, text = self.request("POST", "/api/jobs", {"kind": kind, **fields})
        assert status == 202, text
        return json.loads(text)["id"]

    def submit_endless(self):
        """A job that is waiting for a git server that never answers."""
        asked = len(self.forge.requests)
        job = self.submit(pins=[f"git+{self.forge.url}/silent/ovos-core@dev"])
        until(lambda: len(self.forge.requests) > asked)
        return job

    def finished(self, job):
        until(lambda: self.get(f"jobs/{job}")["state"] not in ("queued", "running"))
        return self.get(f"jobs/{job}")

    def store(self, number, files, runs=(), **record):
        """Puts a finished job into the state folder, as an earlier daemon would have left it."""
        folder = self.state / "jobs" / str(number)
        job = {"format": 1, "id": str(number), "kind": "run", "state": "done", "exit": 0} | record
        files = {f"out/{name}": content for name, content in files.items()}
        for name, content in {**files, "history.json": {"format": 1, "runs": runs}, "job.json": job}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return folder / "out"


@pytest.fixture(name="daemon")
def daemon_fixture(tmp_path, forge):
    daemon = Daemon(tmp_path, forge)
    yield daemon
    daemon.stop()


@pytest.fixture(name="webhook")
def webhook_fixture():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            status = server.status if server.accepts(body) else 400
            server.posts += [json.loads(body)] * (status == 204)
            self.send_response_only(status)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.status, server.url = [], 204, f"http://127.0.0.1:{server.server_port}/secret-path"
        server.accepts = bool
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
