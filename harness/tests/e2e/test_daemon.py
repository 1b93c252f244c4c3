"""`serve`: its guards, its queue, and what it keeps through a crash."""

import contextlib
import json
import os
import resource
import socket
from pathlib import Path

import pytest
from forge import forge_fixture  # noqa: F401
from served import conform, daemon_fixture, descendants, is_alive, until  # noqa: F401


def listening_on(port):
    lines = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()]
    return [line[1].split(":")[0] for line in lines if line[1].endswith(f":{port:04X}") and line[3] == "0A"]


def test_it_listens_on_loopback_only_with_a_private_token(daemon):
    daemon.start()
    assert listening_on(daemon.port) == ["0100007F"]
    assert (daemon.state / "token").stat().st_mode & 0o777 == 0o600
    assert daemon.get("jobs") == []

    common = ["serve", "--targets", daemon.targets]
    twice = conform(*common, "--state", daemon.state, "--port=0")
    assert (twice.returncode, "another daemon" in twice.stderr) == (2, True)
    taken = conform(*common, "--state", daemon.folder / "other", "--port", daemon.port)
    assert (taken.returncode, "cannot listen" in taken.stderr) == (2, True)


def test_strangers_are_refused(daemon):
    daemon.start("--host", "conform.example")
    job = {"kind": "nightly"}
    for authorization in (None, "Bearer ", f"Bearer {daemon.token[:-1]}", f"Basic {daemon.token}"):
        assert daemon.request("POST", "/api/jobs", job, Authorization=authorization)[0] == 401
    assert daemon.request("DELETE", "/api/jobs/1", Authorization=None)[0] == 401
    for header in ({"Host": "localhost.example"}, {"Origin": "http://other.example"}, {"Origin": "null"}):
        assert daemon.request("GET", "/", **header)[0] == 403
        assert daemon.request("POST", "/api/jobs", job, **header)[0] == 403
    assert daemon.request("GET", "/", Host="conform.example:443", Origin="https://conform.example:443")[0] == 200
    assert daemon.get("jobs") == []


def test_bad_requests_get_their_cause(daemon, forge):
    for name in ("allowed", "allowed-not"):
        (daemon.folder / name).mkdir()
        (daemon.folder / name / "setup.py").touch()
    (daemon.folder / "allowed" / "link").symlink_to(daemon.folder / "allowed-not")
    daemon.start("--allow-folder", daemon.folder / "allowed")
    pins = {
        "--python=/bin/sh": "does not start with `-`",
        "ovos-core@dev\n--out=x": "one line",
        f"git+{forge.url}/Other/ovos-core@dev": "not allowed",
        f"git+{forge.url}/OpenVoiceOS-not/ovos-core@dev": "not allowed",
        f"git+{forge.url}/OpenVoiceOS/../Other/ovos-core@dev": "not allowed",
        f"git+{forge.url}/OpenVoiceOS/%2e%2e/Other/ovos-core@dev": "not allowed",
        f"git+{forge.url.replace('//', '//me:pw@')}/OpenVoiceOS/ovos-core@dev": "no credentials",
        "./allowed-not": "local path is not allowed",
        "./allowed/link": "local path is not allowed",
        f"git+file://{daemon.folder}/allowed-not@dev": "local path is not allowed",
        "ovos-not-in-the-lock==1.0": "only the packages of the lock",
    }
    bodies = [({"kind": "run", "pins": [pin]}, 400, cause) for pin, cause in pins.items()] + [
        ("", 400, "not valid JSON"),
        ('{"kind": ', 400, "not valid JSON"),
        ("[]", 400, "an object"),
        ({"kind": "dance"}, 400, "run, preflight, nightly"),
        ({"kind": "run", "selector": []}, 400, "no field"),
        ({"kind": "run", "selectors": "MSG-1"}, 400, "must be a list"),
        ({"kind": "run", "selectors": [7]}, 400, "one line"),
        ({"kind": "run", "selectors": ["NOPE-9"]}, 400, "selects no clause"),
        ({"kind": "preflight"}, 400, "needs"),
        (" " * (8 << 20), 413, "1 MB"),
        (iter([b"{}"]), 411, "Content-Length"),
    ]
    for body, status, cause in bodies:
        answer = daemon.request("POST", "/api/jobs", body)
        assert (answer[0], cause in answer[1]) == (status, True), answer
    assert daemon.request("GET", "/", Upgrade="websocket", Connection="Upgrade")[0] == 400
    assert daemon.request("PUT", "/api/jobs", "{}")[0] == 405
    assert daemon.get("jobs") == []


def test_a_locked_package_of_another_owner_is_refused_before_it_is_fetched(daemon, forge):
    job = daemon.start().submit(pins=["requests#1"])
    assert daemon.finished(job)["exit"] == 2
    assert "is not allowed here" in daemon.get(f"jobs/{job}/log.txt")
    assert forge.requests == []


def test_no_path_leaves_a_jobs_folder(daemon):
    out = daemon.store(1, {"logs/core.txt": "0123456789", "empty.txt": ""})
    (out / "link.txt").symlink_to(daemon.state / "token")
    (out / "up").symlink_to(daemon.state)
    os.mkfifo(out / "pipe")
    daemon.start()
    assert daemon.request("GET", "/api/jobs/1/logs/core.txt?from=7") == (200, "789")
    assert daemon.get("jobs/1/empty.txt") == ""
    for path in (
        "../../../token",
        "..%2f..%2f..%2ftoken",
        "%2e%2e/job.json",
        "link.txt",
        "up/token",
        "pipe",
        "logs",
        "",
    ):
        status, text = daemon.request("GET", f"/api/jobs/1/{path}")
        assert status in (403, 404) and daemon.token not in text, path
    assert daemon.request("GET", "/api/jobs/2")[0] == 404


def test_slow_clients_hold_nobody_up(daemon):
    large = "x" * (24 << 20)
    daemon.store(1, {"large.txt": large})
    daemon.start()
    head = f"HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {daemon.token}\r\n"
    starts = ["GET / HT", f"POST /api/jobs {head}Content-Length: 99\r\n\r\n{{", f"GET /api/jobs/1/large.txt {head}\r\n"]
    clients = [socket.create_connection(("127.0.0.1", daemon.port)) for _ in range(60)]
    for client, start in zip(clients, starts * 20, strict=True):
        client.sendall(start.encode())
    assert daemon.get("jobs/1/large.txt") == large
    clients[1].setblocking(False)
    with pytest.raises(BlockingIOError):
        clients[1].recv(1)
    for client in clients:
        client.close()


def test_a_job_sees_no_secret_and_cancelling_it_leaves_no_process(daemon):
    daemon.start(GITHUB_TOKEN="forge-secret", OVOS_CONFORM_WEBHOOK=f"{daemon.forge.url}/hook-secret")
    running = daemon.submit_endless()
    processes = descendants(daemon.process.pid)
    assert len(processes) >= 2
    for pid in (daemon.process.pid, *processes):
        seen = Path(f"/proc/{pid}/environ").read_bytes() + Path(f"/proc/{pid}/cmdline").read_bytes()
        assert not [secret for secret in ("forge-secret", "hook-secret", daemon.token) if secret.encode() in seen]

    waiting = [daemon.submit("nightly") for _ in range(32)]
    status, text = daemon.request("POST", "/api/jobs", {"kind": "nightly"})
    assert (status, "queue is full" in text) == (429, True)
    for job in (*waiting, running):
        assert daemon.request("DELETE", f"/api/jobs/{job}")[0] == 200
        assert daemon.finished(job)["state"] == "cancelled"
    assert not [pid for pid in processes if is_alive(pid)]
    assert daemon.request("DELETE", f"/api/jobs/{running}")[0] == 409


def test_jobs_survive_kill_9(daemon):
    done = daemon.start().finished(daemon.submit("nightly"))
    summary = daemon.get(f"jobs/{done['id']}/summary.md")
    running, queued = daemon.submit_endless(), daemon.submit("nightly")
    processes, token = descendants(daemon.process.pid), daemon.token
    daemon.kill()
    until(lambda: not [pid for pid in processes if is_alive(pid)])

    daemon.start()
    assert daemon.token == token
    assert daemon.get(f"jobs/{running}")["state"] == "interrupted"
    assert daemon.finished(queued)["state"] == "done"
    assert daemon.get(f"jobs/{done['id']}") == done
    assert daemon.get(f"jobs/{done['id']}/summary.md") == summary


def test_missed_nights_run_once(daemon):
    daemon.watch(json.loads(daemon.targets.read_text())["targets"], at="03:00")
    schedule = daemon.state / "schedule.json"
    daemon.start()
    until(schedule.exists)
    assert daemon.get("jobs") == []
    daemon.stop()

    schedule.write_text(json.dumps({"format": 1, "night": json.loads(schedule.read_text())["night"] - 5 * 86400}))
    for _ in range(2):
        daemon.start()
        daemon.finished(until(lambda: daemon.get("jobs"))[0]["id"])
        daemon.stop()
    assert [job["kind"] for job in daemon.start().get("jobs")] == ["nightly"]


def test_a_full_disk_fails_the_job_and_not_the_history(daemon):
    daemon.store(1, {"results.json": {"format": 1, "clauses": []}})
    daemon.start()
    _, most = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (0, most))
    assert daemon.request("POST", "/api/jobs", {"kind": "nightly"})[0] == 507
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (2000, most))
    assert daemon.finished(daemon.submit("nightly"))["exit"] == 3
    daemon.stop()
    assert [job["exit"] for job in daemon.start().get("jobs")] == [3, 0]
    assert daemon.get("jobs/1/results.json") == {"format": 1, "clauses": []}


def test_a_record_of_a_newer_format_is_named_and_left_alone(daemon, capfd):
    newer = daemon.store(1, {"log.txt": "text"}, format=2)
    daemon.store(2, {})
    daemon.start("--keep=1")
    assert [job["id"] for job in daemon.get("jobs")] == ["2"]
    daemon.stop()
    assert "format 2 is newer" in capfd.readouterr().err
    assert newer.exists()


def test_retention_is_bounded(daemon):
    for number in range(1, 7):
        daemon.store(number, {"log.txt": "text"}, kind="nightly" if number < 3 else "run")
    daemon.start("--keep=3", "--keep-files=2")
    until(lambda: [job["id"] for job in daemon.get("jobs")] == ["6", "5", "4", "2"])
    assert [daemon.request("GET", f"/api/jobs/{job}/log.txt")[0] for job in "6542"] == [200, 200, 404, 200]
    assert daemon.submit("nightly") == "7"


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ('{"name": "../up"}', "letters, digits"),
        ('{"name": "a"}', "two targets are named a"),
        ('{"name": "b", "chanel": "x"}', 'no field "chanel"'),
        ('{"name": "b", "pins": ["--from=x"]}', "does not start with `-`"),
        ('{"name": "b", "selectors": ["NOPE-9"]}', "selects no clause"),
    ],
)
def test_a_broken_targets_file_is_named_with_its_line(tmp_path, target, cause):
    (tmp_path / "t.json").write_text(f'\ufeff{{"format": 1,\r\n"targets": [{{"name": "a"}},\r\n{target}]}}')
    for command in ("serve", "nightly"):
        done = conform(command, "--targets=t.json", "--state=state", cwd=tmp_path)
        assert (done.returncode, "t.json:3: " in done.stderr, cause in done.stderr) == (2, True, True), done.stderr


def test_a_thousand_half_sent_requests_keep_nobody_out(daemon):
    daemon.start()
    resource.setrlimit(resource.RLIMIT_NOFILE, (2048, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    with contextlib.ExitStack() as stack:
        clients = [stack.enter_context(socket.create_connection(("127.0.0.1", daemon.port))) for _ in range(1000)]
        for client in clients:
            with contextlib.suppress(ConnectionError):
                client.sendall(b"GET / HT")
        assert daemon.get("jobs") == []
        # Had that waited for the first to time out, the later ones would have gone with them.
        clients[800].setblocking(False)
        with pytest.raises(BlockingIOError):
            clients[800].recv(1)


def test_the_owners_of_the_locks_packages_are_allowed(daemon):
    daemon.start()
    for owner, status in (("JarbasHiveMind", 202), ("TigreGotico", 202), ("TigreGotico2", 400)):
        body = {"kind": "run", "pins": [f"git+{daemon.forge.url}/{owner}/thing@dev"]}
        assert daemon.request("POST", "/api/jobs", body)[0] == status
