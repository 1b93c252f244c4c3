"""What the services beside core may touch, and the GUI suites that no released service gets through."""

import os
import signal
import subprocess
from pathlib import Path

from served import descendants, printed_by_core, run, until

MODEL_GUI = f"--service=gui=$python {Path(__file__).with_name('model_gui.py')}"
ONLY_WITH_ADAPTERS = [
    "GUI-1/3.2/only-templates-dispatched",
    "GUI-1/5.1/routed-by-session-id",
    "GUI-1/6.1/broken-adapter-skipped",
    "GUI-1/6.3/every-adapter-gets-every-event",
    "GUI-1/6.6/exception-spares-other-adapters",
    "GUI-1/6.8/connected-if-any-adapter-is",
]
IN_EITHER_DIALECT = [
    "GUI-1/3.2/unknown-template-logged",
    "GUI-1/4.1/reserved-keys-stripped",
    "GUI-1/4.2/values-accumulate",
    "GUI-1/4.2/null-removes-key",
    "GUI-1/4.2/index-selects-the-page",
    "GUI-1/4.2/clear-removes-namespace",
    "GUI-1/5.1/stack-per-session",
    "GUI-1/5.3/status-events",
    "GUI-1/6.1/adapters-are-loaded",
]


def environment_under_test(folder):
    run(folder, "PIPELINE-1/6.2/first-match-wins", "--service=core=$python -c 'import sys; print(sys.prefix)'")
    return Path(printed_by_core(folder))


def snapshot(root):
    """Folders too, whose times show a file that came and went; but not the root, whose time marks its last use."""
    stats = {path: path.lstat() for path in root.rglob("*") if not path.name.startswith("seal.json")}
    return {path: (stat.st_ino, stat.st_mode, stat.st_size, stat.st_mtime_ns) for path, stat in stats.items()}


def test_installs_change_no_file_of_the_environment_under_test(tmp_path):
    environment = environment_under_test(tmp_path)
    before = snapshot(environment)
    assert any(path.name == "skill_installer.py" for path in before)
    done = run(tmp_path, "INSTALL-1")
    assert (done.returncode, done.verdicts["INSTALL-1/4.1/complete-means-done"]) == (0, "pass"), done.stdout
    after = snapshot(environment)
    assert [path for path in before.keys() | after.keys() if before.get(path) != after.get(path)] == []


def is_dbus_daemon(pid):
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes().startswith(b"dbus-daemon\0")
    except OSError:
        return False


def test_the_private_dbus_dies_with_a_killed_run(tmp_path):
    with subprocess.Popen([os.environ["OVOS_CONFORM"], "run", "OCP-1/6.1/valid-strings"], cwd=tmp_path) as harness:
        until(lambda: harness.poll() is not None or any(map(is_dbus_daemon, descendants(harness.pid))))
        [daemon] = filter(is_dbus_daemon, descendants(harness.pid))
        harness.send_signal(signal.SIGKILL)
    until(lambda: not is_dbus_daemon(daemon))


def test_a_gui_service_with_adapters_passes_in_the_specs_dialect(tmp_path):
    (tmp_path / "none").mkdir()
    clauses = ONLY_WITH_ADAPTERS + IN_EITHER_DIALECT
    done = run(tmp_path, *clauses, "--gaps=none", MODEL_GUI)
    assert done.verdicts == dict.fromkeys(clauses, "pass"), done.stdout
    assert not any(row.get("via") for row in done.rows.values())


def test_a_careless_gui_service_fails_each_adapter_row(tmp_path):
    done = run(tmp_path, *ONLY_WITH_ADAPTERS, f"{MODEL_GUI} careless")
    assert done.verdicts == dict.fromkeys(ONLY_WITH_ADAPTERS, "fail"), done.stdout
