"""No command loses or gives away a file of the user's, and what an earlier release stored still opens."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from forge import PINS_LOCK, forge_fixture, private_cache  # noqa: F401
from served import conform, daemon_fixture, run  # noqa: F401

PASSES = "PIPELINE-1/6.2/first-match-wins"
XFAILS = "PIPELINE-1/6.2/empty-list-skips-plugins"
SUPERSEDED = "PIPELINE-1/9.5/end-marker-at-intake"  # an xfail in the stored results
STORED = Path(__file__).with_name("stored")
# With no bus in the lock nothing boots.
SMALL = "six==1.17.0\n"
REPORTS = ["results.json", "summary.md", "junit.xml", "report.html", "comparison.json", "audit.json"]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def earlier(tmp_path):
    return Path(shutil.copytree(STORED / "results", tmp_path / "results"))


@pytest.mark.parametrize("name", [*REPORTS, "pins.lock", "logs/mine.log", "transcripts/talk.jsonl"])
def test_a_folder_with_a_file_of_the_users_is_refused(tmp_path, name):
    write(tmp_path, {f"out/{name}": PINS_LOCK.read_text(), "out/transcripts/notes.txt": ""} if name == "pins.lock"
          else {f"out/{name}": "{}"})  # fmt: skip
    before = contents(tmp_path)
    commands = [["run", PASSES], ["preflight", "six==1.16.0"], ["audit", PASSES]]
    for command in commands + [["merge", STORED / "shard.json"]] * (name in REPORTS):
        done = conform(*command, "--out=out", cwd=tmp_path)
        assert (done.returncode, "that no run wrote" in done.stderr, contents(tmp_path)) == (2, True, before), (
            done.stderr
        )


@pytest.mark.parametrize(
    "slip",
    [
        "preflight ../typo",
        "run --with=../typo",
        "run NO-SPEC",
        "run --pins=typo",
        "run --baseline=typo",
        "run --override=@",
    ],
)
def test_a_mistyped_command_touches_nothing(tmp_path, earlier, slip):
    before = contents(tmp_path)
    assert (conform(*slip.split(), cwd=tmp_path).returncode, contents(tmp_path)) == (2, before)


def test_a_run_that_fails_early_neither_loses_the_last_reports_nor_shows_them(tmp_path, earlier):
    summary = (earlier / "summary.md").read_text()
    (tmp_path / "pins.lock").write_text(SMALL)
    assert conform("run", "--with=six==0.0.99", cwd=tmp_path).returncode == 2
    assert not any((earlier / name).exists() for name in REPORTS)
    assert (earlier / "summary.md.earlier").read_text() == summary
    assert run(tmp_path, PASSES).verdicts == {PASSES: "absent"} and not list(earlier.glob("*.earlier"))


def test_a_folder_stays_ours_whatever_a_killed_run_took_and_the_users_files_stay_in_it(tmp_path, earlier):
    (tmp_path / "pins.lock").write_text(SMALL)
    mine = {"notes.txt": "mine", "logs/mine.log": "mine", "transcripts/01-mine.jsonl": "mine"}
    write(earlier, mine)
    assert run(tmp_path, PASSES).verdicts == {PASSES: "absent"}
    assert {name: (earlier / name).read_text() for name in mine} == mine
    assert not list(earlier.glob("logs/*/bus.log"))
    for path in [*earlier.glob("[!.p]*")]:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert run(tmp_path, PASSES).verdicts == {PASSES: "absent"}
    (earlier / "pins.lock").write_text("idna==3.10\n")
    assert run(tmp_path, PASSES).returncode == 2
    done = run(tmp_path, PASSES, "--pins=results/pins.lock")
    assert (done.returncode, "that no run wrote" in done.stderr) == (2, True)
    assert (earlier / "pins.lock").read_text() == "idna==3.10\n"


@pytest.mark.parametrize("baseline", ["results", "./results/results.json"])
def test_a_baseline_in_the_out_folder_survives(tmp_path, earlier, baseline):
    before = contents(earlier)
    for _ in range(2):
        done = conform("run", PASSES, f"--baseline={baseline}", "--fault=drop *:*", cwd=tmp_path)
        assert (done.returncode, "results/latest" in done.stderr) == (1, True), done.stdout + done.stderr
    assert before.items() <= contents(earlier).items() and (earlier / "latest/comparison.json").exists()


def snapshot_files(folder):
    commit = json.loads((folder / "results.json").read_text())["pins"]["padacioso"]["commit"]
    listing = ["git", "-C", folder / "snapshots.git", "ls-tree", "-r", "--name-only", commit]
    return set(subprocess.check_output(listing, text=True).split())


def test_a_snapshot_takes_new_source_and_no_secret(forge, tmp_path):
    checkout = forge.repository("padacioso").checkout
    source = {"padacioso/new.py": "", "padacioso/tokenizer.py": "", "padacioso/locale/en-US/password.voc": "word"}
    source["padacioso/table.json"] = "[1]"
    private = dict.fromkeys((".env", "notes.txt", "deploy/id_rsa", "padacioso/.env", "padacioso/secrets.yml"), "mine")
    private |= {"padacioso/cloud.json": '{"api_key": "0123456789ab"}', "try_it.py": 'TOKEN = "0123456789ab"'}
    write(checkout, source | private | {"results/mine.txt": ""})
    (tmp_path / "pins.lock").write_text(SMALL)
    arguments = [PASSES, f"--pins={tmp_path / 'pins.lock'}", "--with=."]
    first = run(checkout, *arguments)
    held = snapshot_files(checkout / "results")
    assert source.keys() <= held and not private.keys() & held
    taken, left = (next(line for line in first.stderr.splitlines() if word in line) for word in ("taken", "left out"))
    assert all(name in taken for name in source) and all(name in left for name in private)
    second = run(checkout, *arguments)
    assert second.results["pins"] == first.results["pins"]
    assert "Building" not in second.stderr and "results/" not in second.stderr


def test_the_lock_of_an_unedited_checkout_replays_anywhere(forge, tmp_path):
    repository = forge.repository("padacioso")
    commit = repository.commit("dev", "Second")
    (tmp_path / "pins.lock").write_text(SMALL)
    assert "works only on this machine" in conform("lock", repository.checkout, cwd=tmp_path).stderr
    assert run(tmp_path, PASSES).results["pins"]["padacioso"]["commit"] == commit
    shutil.rmtree(repository.checkout)
    (tmp_path / "results").rename(tmp_path / "artifact")
    subprocess.run(["git", "-C", tmp_path / "artifact/snapshots.git", "fsck", "--no-dangling"], check=True)
    for lock in ("artifact/pins.lock", "results/pins.lock"):
        again = run(tmp_path, PASSES, f"--pins={lock}", env=private_cache(tmp_path / lock.partition("/")[0] / "own"))
        assert again.results["pins"]["padacioso"]["commit"] == commit, again.stderr


def test_a_comment_added_to_the_saved_lock_is_not_lost(tmp_path):
    assert [run(tmp_path, PASSES).returncode for _ in range(2)] == [0, 0]
    saved = tmp_path / "results/pins.lock"
    saved.write_text(saved.read_text() + "# why I keep this\n")
    assert (run(tmp_path, PASSES).returncode, saved.read_text().endswith("keep this\n")) == (2, True)


def test_lock_overwrites_no_file_that_is_no_lock(tmp_path):
    write(tmp_path, {"notes.txt": "Buy milk\n", "list": SMALL, "broken.lock": PINS_LOCK.read_text() + "<<<<<<<\n"})
    done = conform("lock", "--pins=notes.txt", "--from=list", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "notes.txt").read_text()) == (2, "Buy milk\n")
    assert conform("lock", "--pins=broken.lock", "--from=list", cwd=tmp_path).returncode == 0


def test_only_a_folder_of_gaps_replaces_the_built_in_ones(tmp_path):
    write(tmp_path, {"specs/gaps/todo.md": "", "specs/gaps/list.json": "[]"})
    assert run(tmp_path, XFAILS).verdicts == {XFAILS: "xfail"}
    assert conform("gaps", "accept", cwd=tmp_path).returncode == 2
    shutil.rmtree(tmp_path / "specs")
    write(tmp_path, {"specs/gaps/mine.json": '{"format": 1, "gaps": []}'})
    done = run(tmp_path, XFAILS)
    assert (done.verdicts, "./specs/gaps" in done.stderr) == ({XFAILS: "fail"}, True)


def test_what_the_first_release_stored_opens(tmp_path, earlier):
    done = conform(
        "run",
        PASSES,
        XFAILS,
        SUPERSEDED,
        "--pins=results/pins.lock",
        f"--gaps={STORED / 'gaps'}",
        "--out=now",
        cwd=tmp_path,
    )
    assert (done.returncode, "1 pass, 1 xfail" in done.stdout) == (0, True), done.stdout + done.stderr
    assert (tmp_path / "now/pins.lock").read_text() == (earlier / "pins.lock").read_text()
    for runs in (["results", "now"], ["now", "results"]):
        compared = conform("diff", *runs, cwd=tmp_path)
        assert (compared.returncode, "Nothing got worse" in compared.stdout) == (0, True), compared.stdout
    assert conform("merge", STORED / "shard.json", cwd=tmp_path).returncode == 0


def test_the_first_releases_daemon_state_opens(daemon):
    shutil.copytree(STORED / "state", daemon.state)
    daemon.targets = STORED / "targets.json"
    daemon.start()
    assert [(job["id"], job["state"], job["exit"]) for job in daemon.get("jobs")] == [("1", "done", 0)]
    assert "PIPELINE-1" in json.dumps(daemon.get("history"))
    night = daemon.finished(daemon.submit("nightly"))
    assert night["exit"] == 0
    assert daemon.get(f"jobs/{night['id']}/lock/comparison.json")["worse"] == []
