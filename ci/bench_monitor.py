#!/usr/bin/env python3
"""Times `monitor` on recordings of a hundred thousand and a million frames, made of a run's transcripts."""

import argparse
import itertools
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path


def frames_of(results: Path) -> list[str]:
    lines = [json.loads(line) for path in sorted(results.glob("transcripts/*")) for line in path.open()]
    return [json.dumps(line["frame"]) for line in lines if line["kind"] == "bus" and "frame" in line]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("results", type=Path, help="the folder of a full run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for count in (100_000, 1_000_000):
            recording = Path(scratch, "recording.jsonl")
            if not os.fork():  # a child that is large when it starts would count as the program's peak
                with recording.open("w") as file:
                    for number, frame in enumerate(
                        itertools.islice(itertools.cycle(frames_of(arguments.results)), count)
                    ):
                        # Each thousand has turns and sessions of its own.
                        file.write(frame.replace("nq", f"nq{number // 1000}") + "\n")
                os._exit(0)
            os.wait()
            started = time.monotonic()
            run = subprocess.Popen(
                [arguments.program, "monitor", recording, f"--out={scratch}/out"], stdout=subprocess.DEVNULL
            )
            usage = os.wait4(run.pid, 0)[2]
            seconds, size = time.monotonic() - started, recording.stat().st_size // count
            print(f"{count:,} frames of {size} bytes: {count / seconds:,.0f} a second, {usage.ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
