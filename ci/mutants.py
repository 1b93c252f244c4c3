#!/usr/bin/env python3
"""Plants one-line faults in upstream's code, and lists those that no suite notices. See docs/mutants.md."""

import argparse
import ast
import hashlib
import json
import math
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).resolve().parent / "mutation"
sys.path.insert(0, str(DATA))

from faults import Fault, Site, StaleTarget, faults_at, rewritten, sites_in  # noqa: E402
from reach import Reach, is_steady, learn  # noqa: E402
from runs import Json, Run, source_path  # noqa: E402

# With no end marker sent, this row must fail.
PROOF_FUNCTION, PROOF_ROW = "IntentService._emit_utterance_handled", "PIPELINE-1/9.5/one-end-marker"
ROUND_SECONDS, SECONDS_FOR_A_ROW = 100, 1


@dataclass
class Bench:
    program: str
    folder: Path
    python: str
    targets: dict[Site, Json]
    reach: Reach

    def rows_of(self, site: Site) -> list[str]:
        return self.reach.rows_of(list(self.targets).index(site), self.targets[site]["specs"])

    def try_round(self, run: Run, names: list[str]) -> tuple[list[str], list[str]]:
        """The rows that got worse or changed, and those that were not judged."""
        options = [*names, f"--baseline={self.folder}/learning/out/results.json", "--jobs=3"]
        rows = list(run.rows(options, ROUND_SECONDS + SECONDS_FOR_A_ROW * len(names)))
        unjudged = set(names) - {row["id"] for row in rows if row["verdict"] != "error"}
        broken = {row["id"] for row in rows if row["verdict"] in ("fail", "blocked") and not is_steady(row)}
        comparison = run.file("comparison.json") or {}
        changed = {change["id"] for kind in ("worse", "changed") for change in comparison.get(kind, ())}
        return sorted(broken | changed), sorted(unjudged)

    def judge(self, fault: Fault, budget: float, names: list[str] | None = None) -> Json:
        site = fault.site
        names = names or self.rows_of(site)
        entry = {"id": fault.id, "package": self.targets[site]["package"], "module": site.module}
        entry |= {"function": site.function, "line": site.node.lineno, "kind": fault.kind}
        entry |= {"specs": self.targets[site]["specs"], "was": ast.unparse(site.node), "now": fault.text}
        entry |= {"rows_reaching": len(names), "rows_run": 0, "caught_by": [], "unjudged": [], "outcome": "unreached"}
        traffic = self.folder / "traffic" / fault.id
        shutil.rmtree(traffic, ignore_errors=True)
        traffic.mkdir(parents=True)
        with tempfile.TemporaryDirectory(dir=self.folder, prefix="mutant-") as folder:
            source = rewritten(source_path(self.python, site.module).read_text(), [(site, 0, fault.text)])
            for number, chosen in enumerate(self.reach.rounds(names, budget)):
                run = Run(self.program, Path(folder, str(number)))
                run.plant(self.python, {site.module: source})
                caught_by, unjudged = self.try_round(run, chosen)
                for transcript in run.folder.glob("out/transcripts/*"):
                    transcript.rename(traffic / f"{number}-{transcript.name}")
                entry["rows_run"] += len(chosen)
                if caught_by:
                    return entry | {"outcome": "caught", "caught_by": caught_by}
                if unjudged:
                    entry |= {"outcome": "error", "unjudged": entry["unjudged"] + unjudged}
                    if len(unjudged) == len(chosen):
                        break
                elif entry["outcome"] == "unreached" and any(run.said("hits")):
                    entry["outcome"] = "survived"
        return entry


def find_python(program: str, folder: Path) -> str:
    """That of the lock's environment, which a first small run installs."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        run = Run(program, Path(scratch))
        run.plant("", {})
        list(run.rows(["PIPELINE-1/9.3/end-marker-follows"], math.inf))
        return str(next(run.said("python"), "")) or sys.exit(f"No service ran the hook.\n{run.story()}")


def prepare(program: str, folder: Path, selectors: list[str], relearn: bool) -> Bench:
    python = find_python(program, folder)
    targets = {
        site: target
        for target in json.loads((DATA / "targets.json").read_text())
        for site in sites_in(target["module"], source_path(python, target["module"]).read_text(), target["functions"])
    }
    inputs = repr([python, selectors, [site.key for site in targets]]).encode() + Path(program).read_bytes()
    stamp, path = hashlib.sha256(inputs).hexdigest(), folder / "learning/reach.json"
    learned = json.loads(path.read_text()) if path.exists() and not relearn else {}
    if learned.get("stamp") != stamp:
        print(f"Learning which rows execute each of {len(targets)} lines", flush=True)
        shutil.rmtree(path.parent, ignore_errors=True)
        learned = learn(Run(program, path.parent), python, list(targets), selectors and [*selectors, PROOF_ROW])
        path.write_text(json.dumps(learned | {"stamp": stamp}))
    if learned["unsteady"]:
        print(f"Left out, as they are unexplained with no fault: {', '.join(learned['unsteady'])}")
    return Bench(program, folder, python, targets, Reach(learned))


def prove_that_faults_arrive(bench: Bench) -> None:
    sites = (site for site in bench.targets if site.function == PROOF_FUNCTION and ".emit(" in site.key)
    site = next(sites, None)
    if not site or PROOF_ROW not in bench.rows_of(site):
        sys.exit(f"{PROOF_ROW} was not seen to send an end marker from {PROOF_FUNCTION}, so nothing is proved.")
    if bench.judge(Fault(site, "drop", "pass"), 0, [PROOF_ROW])["outcome"] != "caught":
        sys.exit(f"{PROOF_ROW} holds with no end marker sent, so faults do not arrive.")
    print("A fault that must be caught was caught", flush=True)


def choose(bench: Bench, arguments: argparse.Namespace) -> list[Fault]:
    """Sites are equally likely. A greater count extends the same list."""
    sites = [site for site, target in bench.targets.items() if arguments.package in (None, target["package"])]
    if arguments.id:
        faults = {fault.id: fault for site in sites for fault in faults_at(site)}
        if unknown := set(arguments.id) - faults.keys():
            sys.exit(f"No such mutant: {', '.join(sorted(unknown))}")
        return [faults[name] for name in arguments.id]
    sites.sort(key=lambda site: random.Random(f"{arguments.seed} {site.key}").random())
    chosen = [random.Random(f"{site.key} {arguments.seed}").choice(f) for site in sites if (f := faults_at(site))]
    return chosen[: arguments.count] or sys.exit("No mutant is chosen; ci/mutation/targets.json has the packages.")


def monitors_find(program: str, transcripts: Path) -> set[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as out:
        subprocess.run([program, "monitor", f"--out={out}", *transcripts.glob("*")], capture_output=True, check=False)
        path = Path(out, "results.json")
        rows = json.loads(path.read_text())["clauses"] if path.exists() else []
    return {(row["id"], finding["seen"]) for row in rows for finding in row["findings"] if not finding["gap"]}


def with_monitors(program: str, folder: Path, entries: list[Json]) -> list[Json]:
    """What `monitor` finds in each mutant's traffic, knowing nothing of the suites, and not in the sound stack's."""
    usual = monitors_find(program, folder / "learning/out/transcripts")
    found = (monitors_find(program, folder / "traffic" / entry["id"]) - usual for entry in entries)
    return [entry | {"monitors": sorted({row for row, _ in new})} for entry, new in zip(entries, found, strict=True)]


def summary(entries: list[Json]) -> str:
    lines = []
    for entry in (entry for entry in entries if entry["outcome"] != "caught"):
        verdict = entry["verdict"]
        lines += [
            "\n{outcome} {id}  {module}:{line} {function}  ({rows_run} of {rows_reaching} rows run)".format(**entry),
            f"  - {entry['was']}\n  + {entry['now']}",
            f"  breaks {verdict['breaks'] or 'no clause'}: {verdict['why']}" if verdict else "  no verdict yet",
        ]
    outcomes = Counter(entry["outcome"] for entry in entries)
    counts = ", ".join(f"{outcomes[name]} {name}" for name in ("caught", "survived", "unreached", "error"))
    missed = [entry["verdict"] for entry in entries if entry["outcome"] != "caught"]
    breaking = outcomes["caught"] + sum(not verdict or bool(verdict["breaks"]) for verdict in missed)
    lines.append(f"\n{len(entries)} mutants: {counts}")
    if breaking:
        caught = outcomes["caught"]
        share = f"{caught} of {breaking} clause-breaking faults were caught ({caught / breaking:.0%})"
        lines.append(f"{share}; {missed.count(None)} with no verdict yet count as missed")
    heard = [entry["outcome"] == "caught" for entry in entries if entry["monitors"]]
    lines.append(f"The monitors alone catch {len(heard)}, of which {heard.count(False)} no row that was run did")
    return "\n".join(lines)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="build/ovos-conform-mutants")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--package", help="plant faults only in this package")
    parser.add_argument("--id", action="append", help="this mutant, against every row that reaches it; repeatable")
    parser.add_argument("--budget", type=float, help="estimated CPU seconds for one mutant (20; with --id, no limit)")
    parser.add_argument("--only", action="append", default=[], metavar="SELECTOR", help="use only these rows")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)) + 1, help="mutants at once")
    parser.add_argument("--relearn", action="store_true", help="learn again which rows execute which lines")
    parser.add_argument(
        "--report", action="store_true", help="run nothing; show the last results with today's verdicts"
    )
    parser.add_argument("--out", type=Path, default=Path("build/mutants"), help="the folder for mutants.json")
    return parser.parse_args()


def run_mutants(arguments: argparse.Namespace, path: Path) -> list[Json]:
    path.parent.mkdir(parents=True, exist_ok=True)
    bench = prepare(os.path.abspath(arguments.program), path.parent, arguments.only, arguments.relearn)
    faults = choose(bench, arguments)
    prove_that_faults_arrive(bench)
    budget = arguments.budget or (math.inf if arguments.id else 20)
    entries = []
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for entry in pool.map(lambda fault: bench.judge(fault, budget), faults):
            print("{outcome:9}  {id}  {function}, {kind} ".format(**entry), *entry["caught_by"][:1], flush=True)
            entries.append(entry)
            path.write_text(json.dumps(entries, indent=1))  # so that an interrupted run loses nothing
    return entries


def main() -> None:
    arguments = parse_arguments()
    path = arguments.out.resolve() / "mutants.json"
    if arguments.report and not path.exists():
        sys.exit(f"There is no {path}.")
    entries = json.loads(path.read_text()) if arguments.report else run_mutants(arguments, path)
    entries = with_monitors(os.path.abspath(arguments.program), path.parent, entries)
    verdicts = json.loads((DATA / "verdicts.json").read_text())
    entries = [entry | {"verdict": verdicts.get(entry["id"])} for entry in entries]
    path.write_text(json.dumps(entries, indent=1))
    print(summary(entries))


if __name__ == "__main__":
    try:
        main()
    except StaleTarget as error:
        sys.exit(f"ci/mutation/targets.json is out of date: {error}")
