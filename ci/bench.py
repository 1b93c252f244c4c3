#!/usr/bin/env python3
"""Measures one warm `ovos-conform run`: wall time, the CPU of the stack and of the harness, memory and boots."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

SAMPLE_SECONDS = 0.2
WARM_UP = "PIPELINE-1/6.2/first-match-wins"


@dataclass
class Sample:
    parent: int
    cpu: float


def processes() -> dict[int, Sample]:
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            fields = (folder / "stat").read_text().rpartition(")")[2].split()
        except OSError:
            continue
        found[int(folder.name)] = Sample(int(fields[1]), (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"))
    return found


def family(root: int) -> dict[int, Sample]:
    everyone = processes()
    members = {root: everyone[root]} if root in everyone else {}
    while children := {pid: s for pid, s in everyone.items() if s.parent in members and pid not in members}:
        members |= children
    return members


def megabytes(pid: int, file: str, field: str) -> float:
    lines = Path(f"/proc/{pid}/{file}").read_text().splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def main() -> int:
    program, *arguments = sys.argv[1:]
    harness_cpu: dict[int, float] = {}
    peak = worker_peak = parent_peak = 0.0
    with tempfile.TemporaryDirectory() as out:
        subprocess.run([program, "run", WARM_UP, f"--out={out}"], capture_output=True, check=True)
        before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
        quiet = subprocess.DEVNULL
        run = subprocess.Popen([program, "run", *arguments, f"--out={out}"], stdout=quiet, stderr=quiet)
        for tick in range(sys.maxsize):
            together = 0.0
            for pid, sample in family(run.pid).items():
                try:
                    is_harness = Path(f"/proc/{pid}/exe").samefile(program)
                    own_peak = megabytes(pid, "status", "VmHWM:") if is_harness else 0
                    together += megabytes(pid, "smaps_rollup", "Pss:") if tick % 5 == 0 else 0
                except OSError:
                    continue
                if is_harness:
                    harness_cpu[pid] = sample.cpu
                if pid == run.pid:
                    parent_peak = max(parent_peak, own_peak)
                elif sample.parent != run.pid:
                    worker_peak = max(worker_peak, own_peak)
            peak = max(peak, together)
            try:
                run.wait(SAMPLE_SECONDS)
                break
            except subprocess.TimeoutExpired:
                continue
        wall, after = time.monotonic() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        results = json.loads(Path(out, "results.json").read_text())

    total = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    own, cores = sum(harness_cpu.values()), len(os.sched_getaffinity(0))
    cases = sum(len(row["cases"]) for row in results["clauses"])
    print(f"judged       {len(results['clauses'])} rows, {cases} cases, exit code {run.returncode}")
    print(f"wall time    {wall:.1f} s, {wall / (total / cores):.2f} times the CPU time divided by {cores} cores")
    print(f"stack CPU    {total - own:.1f} s")
    print(f"harness CPU  {own:.1f} s, {own / total:.0%} of all")
    print(
        f"peak memory  {peak:.0f} MB in all; the parent {parent_peak:.0f} MB, the largest worker {worker_peak:.0f} MB"
    )
    print(f"boots        {results['boots']}")
    return run.returncode


if __name__ == "__main__":
    sys.exit(main())
