"""Jobs and nights on the real stack, with real OVOS source on a loopback forge."""

import json
import shlex
import shutil
from datetime import date

from forge import PINS_LOCK, forge_fixture  # noqa: F401
from served import conform, daemon_fixture, webhook_fixture  # noqa: F401

CLAUSE = "STOP-1/3.1/one-broadcast"
BROADCAST = "            self.bus.emit(message.forward(SpecMessage.STOP.value))\n"
BROADCAST_TWICE = ("ovos_core/intent_services/stop_service.py", BROADCAST, BROADCAST * 2)


def test_the_second_morning_names_the_clause_and_the_pin(daemon, forge, webhook):
    core, client = forge.repository("ovos-core"), forge.repository("ovos-bus-client")
    unreachable = {"name": "lost", "channel": f"{forge.url}/no-such-channel"}
    daemon.watch(
        [unreachable, {"name": "dev", "pins": ["ovos-core@dev", "ovos-bus-client@dev"], "selectors": [CLAUSE]}]
    )
    daemon.start(OVOS_CONFORM_WEBHOOK=webhook.url)

    first = daemon.finished(daemon.submit("nightly"))
    assert first["exit"] == 3
    assert "*lost: could not be judged*" in webhook.posts[0]["text"]
    assert "*dev: first run*\n\n1 pass" in webhook.posts[0]["text"]
    assert daemon.get(f"jobs/{first['id']}/dev/results.json")["bridge"] == "both"

    client.commit("dev", "Harmless", ("README.md", "", "\nA note.\n"))
    guilty = core.commit("dev", "Broadcast twice", BROADCAST_TWICE)
    second = daemon.finished(daemon.submit("nightly"))
    summary = daemon.get(f"jobs/{second['id']}/summary.md")
    assert (second["exit"], CLAUSE in webhook.posts[1]["text"]) == (1, True)
    assert f"### Worse\n\n- [`{CLAUSE}`](" in summary
    assert "**Guilty pin:** `ovos-core`" in summary
    assert [run["specs"] for run in daemon.get("history")["runs"]] == [{"STOP-1": [1, 1]}, {"STOP-1": [0, 1]}]

    command = next(line for line in summary.splitlines() if "ovos-conform bisect" in line)
    bisected = conform(*shlex.split(command)[1:], cwd=daemon.folder, env=forge.env)
    assert guilty[:10] in bisected.stdout.splitlines()[-1], bisected.stderr


def test_a_night_that_was_not_judged_is_no_baseline(daemon, webhook):
    lock = daemon.folder / "watched.lock"
    daemon.watch([{"name": "mine", "lock": lock.name, "selectors": [CLAUSE], "bridge": "on"}], webhook=webhook.url)

    def night():
        return conform("nightly", "--targets", daemon.targets, "--state", daemon.state, env=daemon.forge.env)

    shutil.copy(PINS_LOCK, lock)
    first = night()
    assert (first.returncode, "worse" in first.stdout, "a first night" in first.stdout) == (0, False, True)
    baseline = (daemon.state / "baselines/mine.json").read_text()

    lock.write_text("ovos-core>=1\n")
    broken = night()
    assert (broken.returncode, "watched.lock:1" in broken.stdout) == (3, True)
    assert (daemon.state / "baselines/mine.json").read_text() == baseline

    shutil.copy(PINS_LOCK, lock)
    webhook.status = 500
    quiet = night()
    assert quiet.stdout == "# Nightly conformance: nothing got worse\n\nNothing changed in: mine.\n"
    assert (quiet.returncode, "status 500" in quiet.stderr, "secret-path" in quiet.stderr) == (3, True, False)
    assert [job["exit"] for job in daemon.start().get("jobs")] == [3, 3, 0]


def test_run_and_preflight_jobs(daemon, forge):
    forge.repository("ovos-core").commit("twice", "Broadcast twice", BROADCAST_TWICE)
    daemon.start()
    run = daemon.submit(selectors=[CLAUSE.lower()])
    preflight = daemon.submit("preflight", selectors=[CLAUSE], pins=["ovos-core@twice"])

    assert daemon.finished(run)["exit"] == 0, daemon.get(f"jobs/{run}/log.txt")
    assert [row["verdict"] for row in daemon.get(f"jobs/{run}/results.json")["clauses"]] == ["pass"]
    assert daemon.finished(preflight)["exit"] == 1, daemon.get(f"jobs/{preflight}/log.txt")
    assert CLAUSE in daemon.get(f"jobs/{preflight}/summary.md")
    assert daemon.get(f"jobs/{preflight}/base/results.json")["totals"]["pass"] == 1


def test_a_regression_is_told_each_morning_and_outlasts_a_dead_webhook(daemon, forge, webhook):
    core = forge.repository("ovos-core")
    daemon.watch(
        [{"name": "dev", "pins": ["ovos-core@dev"], "selectors": [CLAUSE], "bridge": "on"}], webhook=webhook.url
    )

    def night(*options):
        return conform("nightly", "--targets", daemon.targets, "--state", daemon.state, *options, env=forge.env)

    assert (night().returncode, night("--accept=all").returncode) == (0, 2)
    core.commit("dev", "Broadcast twice", BROADCAST_TWICE)
    webhook.status = 403
    assert (night().returncode, len(webhook.posts)) == (1, 1)
    baseline = daemon.state / "baselines/dev.json"
    baseline.write_text(baseline.read_text().replace(f'"since": "{date.today()}"', '"since": "2026-01-02"'))
    webhook.status = 204
    again = night()
    assert (again.returncode, "since 2026-01-02" in again.stdout, "Guilty pin" in again.stdout) == (1, True, True)
    assert [post["exit"] for post in webhook.posts] == [0, 1, 1] and not list(daemon.state.glob("outbox/*"))
    assert night("--accept=STOP-1/3.1", "dev").stdout == f"dev: accepted {CLAUSE}\n"
    assert night().returncode == 0


def test_a_target_runs_its_skills_from_a_second_lock(daemon):
    shutil.copy(PINS_LOCK, daemon.folder / "skills.lock")
    daemon.watch([{"name": "old", "skill-pins": "skills.lock", "selectors": [CLAUSE], "bridge": "on"}])
    assert conform("nightly", "--targets", daemon.targets, "--state", daemon.state).returncode == 0
    assert "ovos-workshop" in json.loads((daemon.state / "jobs/1/out/old/results.json").read_text())["skill_pins"]
