"""Which rows execute which sites, and in which order to try them."""

import ast
import bisect
import json
import sys
from collections import defaultdict
from dataclasses import dataclass

from faults import Site, rewritten
from runs import Json, Run, source_path

LEARNING_SECONDS = 3600

# Estimates of processor time.
BOOT_COST, CASE_COST = 1.2, 0.05
# A row's long waits cost little of it, but hold a worker.
WAITING_COST = 0.1
FIRST_ROUND_COST = 3.0


def is_steady(row: Json) -> bool:
    """Whether known gaps explain all of it, so that any other failure is a change."""
    return row["verdict"] in ("pass", "xfail") or (row["verdict"] == "blocked" and row.get("explained", False))


def case_starts(run: Run, stack: Json, rows: list[Json]) -> list[tuple[float, str]]:
    """When each case of the stack began, on the monotonic clock, and its row."""
    lines = (run.folder / f"out/transcripts/{stack['name']}.jsonl").read_bytes().splitlines()
    times = {entry["seq"]: entry["at"] for entry in map(json.loads, lines)}
    return sorted(
        (stack["clock"] + times[case["frames"][0]["seq"]] - case["frames"][0]["at"], row["id"])
        for row in rows
        for case in row["cases"]
        if case.get("stack") == stack["name"] and case.get("frames")
    )


def learn(run: Run, python: str, sites: list[Site], selectors: list[str]) -> Json:
    """Runs each case alone, with every site reporting and no fault. Its results are the baseline too."""
    edits = defaultdict(list)
    for number, site in enumerate(sites):
        edits[site.module].append((site, number, ast.unparse(site.node)))
    run.plant(python, {module: rewritten(source_path(python, module).read_text(), edits[module]) for module in edits})
    for _ in run.rows(["--alone", *selectors], LEARNING_SECONDS):
        pass
    results = run.file("results.json") or sys.exit(run.story())
    steady = {row["id"]: row for row in results["clauses"] if is_steady(row)}
    direct: dict[int, set[str]] = defaultdict(set)
    at_boot: dict[int, set[str]] = defaultdict(set)
    kinds = {stack["name"]: stack["kind"] for stack in results["stacks"]}
    for stack in (stack for stack in results["stacks"] if "clock" in stack):
        starts = case_starts(run, stack, results["clauses"])
        for batch in run.said("hits", stack["name"]):
            for number, moment in batch:
                if begun := bisect.bisect(starts, (moment + 0.005, "")):
                    direct[number].add(starts[begun - 1][1])
                else:
                    at_boot[number].add(stack["kind"])
    return {
        "rows": {
            name: {
                "kinds": sorted({kinds[case["stack"]] for case in row["cases"] if case.get("stack") in kinds}),
                "cost": sum(CASE_COST + WAITING_COST * max(0, case.get("seconds", 0) - 1) for case in row["cases"]),
                "breadth": sum(name in names for names in direct.values()),
            }
            for name, row in steady.items()
        },
        "unsteady": [
            r["id"] for r in results["clauses"] if r.get("cases") and r["verdict"] != "absent" and not is_steady(r)
        ],
        "direct": {str(number): sorted(names & steady.keys()) for number, names in direct.items()},
        "at_boot": {str(number): sorted(names) for number, names in at_boot.items()},
    }


@dataclass
class Reach:
    learned: Json

    def rows_of(self, number: int, specs: list[str]) -> list[str]:
        """Likeliest first: those of the specs that the site serves, and those that execute little else."""
        rows: Json = self.learned["rows"]
        direct = set(self.learned["direct"].get(str(number), ()))
        kinds = set(self.learned["at_boot"].get(str(number), ()))
        reaching = direct | {name for name, row in rows.items() if kinds.intersection(row["kinds"])}
        place = {spec: index for index, spec in enumerate(specs)}
        return sorted(
            reaching,
            key=lambda name: (
                name.partition("/")[0] not in place,
                name not in direct,
                place.get(name.partition("/")[0], 0),
                rows[name]["cost"] > 1,
                len(rows[name]["kinds"]),
                rows[name]["breadth"],
                name,
            ),
        )

    def cost_of(self, names: list[str]) -> float:
        rows = [self.learned["rows"][name] for name in names]
        return float(
            BOOT_COST * len({kind for row in rows for kind in row["kinds"]}) + sum(row["cost"] for row in rows)
        )

    def rounds(self, names: list[str], budget: float) -> list[list[str]]:
        """A cheap round, in which most faults are caught, and then what the rest of the budget buys."""
        rounds: list[list[str]] = []
        for allowance in (FIRST_ROUND_COST, budget - FIRST_ROUND_COST):
            chosen = names[:1]
            for name in names[1:]:
                if self.cost_of([*chosen, name]) <= allowance:
                    chosen.append(name)
            rounds += [chosen] if chosen else []
            names = [name for name in names if name not in chosen]
        return rounds
