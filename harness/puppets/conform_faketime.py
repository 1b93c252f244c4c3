"""Mends the side effects of libfaketime in the process that it is loaded into. It leaves both clocks alone."""

import os
import threading
import time
from pathlib import Path


def sleep(seconds: float) -> None:
    threading.Event().wait(seconds)


# libfaketime 0.9.10 shifts the deadline of a monotonic clock_nanosleep, so time.sleep fails with EINVAL.
time.sleep = sleep  # type: ignore[assignment]

# Its shared memory is already mapped, and the names would outlive a SIGKILL.
for leftover in (f"faketime_shm_{os.getpid()}", f"sem.faketime_sem_{os.getpid()}"):
    Path("/dev/shm", leftover).unlink(missing_ok=True)
# Child processes would leave theirs, and have no use for the faked clock.
os.environ.pop("LD_PRELOAD", None)

# The loader only warns of a library that it cannot preload, and the scheduler would be blamed for a real clock.
if "libfaketime" not in Path("/proc/self/maps").read_text():
    raise SystemExit("libfaketime could not be loaded into this Python")
