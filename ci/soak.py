#!/usr/bin/env python3
"""Runs the same cases many times, shuffled, under load and each alone, and fails if any result differs."""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

BUSY_LOOPS = 2
# It ends with its parent, however that ends.
BUSY_LOOP = "import os, sys\nwhile os.getppid() == int(sys.argv[1]): sum(range(100_000))"


@dataclass(frozen=True)
class Round:
    name: str
    arguments: list[str]
    busy: bool = False


def outcomes(path: Path) -> dict[str, str]:
    """What each case showed, in words. Known gaps play no part."""
    found = {}
    for row in json.loads(path.read_text(encoding="utf-8"))["clauses"]:
        for case in row["cases"]:
            faults = sorted(
                f'{word} "{fault["label"]}" saw {fault["seen"]}'
                for word, field in (("finding", "findings"), ("blocked by", "blocked_by"))
                for fault in row.get(field, [])
                if (fault["case"], fault["bridge"]) == (case["case"], case["bridge"])
            )
            held = sorted(f'"{label}" held' for label in case.get("held", []))
            status = case["status"] + (f" via {case['via']}" if case.get("via") else "")
            mode = "" if case["bridge"] == "on" else " (bridge off)"
            found[f"{row['id']} {case['case']}{mode}"] = "; ".join([status, *faults, *held])
    return found


def differences(reference: dict[str, str], seen: dict[str, str]) -> list[str]:
    return [
        f"  {case}\n    was: {reference.get(case, 'not run')}\n    now: {seen.get(case, 'not run')}"
        for case in reference | seen
        if reference.get(case) != seen.get(case)
    ]


@contextmanager
def busy_loops(count: int) -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(count):
            loop = stack.enter_context(subprocess.Popen([sys.executable, "-c", BUSY_LOOP, str(os.getpid())]))
            stack.callback(loop.kill)
        yield


def run_round(command: list[str], this: Round, folder: Path) -> tuple[int, dict[str, str]]:
    """The exit code and the outcomes, of which there are none if the run wrote no results."""
    folder.mkdir(parents=True, exist_ok=True)
    results = folder / "results.json"
    results.unlink(missing_ok=True)
    with busy_loops(BUSY_LOOPS if this.busy else 0), (folder / "output.txt").open("w") as output:
        run = subprocess.run([*command, *this.arguments, f"--out={folder}"], stdout=output, stderr=output)
    return run.returncode, outcomes(results) if results.exists() else {}


def plan(options: argparse.Namespace) -> list[Round]:
    calm = options.runs - (options.runs // 2 if options.busy is None else options.busy)
    rounds = [
        Round(f"seed-{seed}" + ("-busy" if index >= calm else ""), [f"--shuffle={seed}"], index >= calm)
        for index, seed in enumerate(range(options.seed, options.seed + options.runs))
    ]
    return rounds if options.no_alone else [*rounds, Round("alone", ["--alone"])]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Selectors and other arguments go to `run`.", allow_abbrev=False
    )
    parser.add_argument("program")
    parser.add_argument("--runs", type=int, default=20, help="how many shuffled runs (20)")
    parser.add_argument("--busy", type=int, help="how many of them, the last, run beside two busy loops (half)")
    parser.add_argument("--seed", type=int, default=1, help="of the first run; each next one adds 1 (1)")
    parser.add_argument("--no-alone", action="store_true", help="leave out the last run, of each case alone")
    parser.add_argument("--against", type=Path, help="a results.json of the same selection (the first run's)")
    parser.add_argument("--out", type=Path, default=Path("build/soak"), help="gets a folder per run (build/soak)")
    options, arguments = parser.parse_known_args()
    rounds = plan(options)
    if options.runs < 0 or not 0 <= (options.busy or 0) <= options.runs:
        parser.error("--runs cannot be negative, and --busy takes a number from 0 to --runs")
    if len(rounds) + bool(options.against) < 2:
        parser.error("there is nothing to compare: it takes two runs, or one and --against")
    try:
        reference = outcomes(options.against) if options.against else None
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"{options.against} is no results.json: {error}")

    differing = troubled = 0
    for this in rounds:
        started, folder = time.monotonic(), options.out / this.name
        code, seen = run_round([options.program, "run", *arguments], this, folder)
        if not seen:
            print(f"{this.name}: exit code {code}, and no case ran:\n{(folder / 'output.txt').read_text()}")
            return 2 if code == 2 else 3
        reference = seen if reference is None else reference
        found = differences(reference, seen)
        summary = f"{time.monotonic() - started:.0f} s, exit code {code}, {len(seen)} cases, {len(found)} differ"
        print(f"{this.name}: {summary}", *found, sep="\n", flush=True)
        differing += bool(found)
        troubled += code not in (0, 1) or any(outcome.startswith(("error", "unstable")) for outcome in seen.values())
    print(
        f"{differing} of {len(rounds)} runs differ, and {troubled} met an error or an unstable case; see {options.out}"
    )
    return 1 if differing else 3 if troubled else 0


if __name__ == "__main__":
    sys.exit(main())
