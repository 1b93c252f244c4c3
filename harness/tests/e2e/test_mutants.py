"""The parts of `make mutants` that need no stack. Each use of the tool itself proves that its faults arrive."""

import ast
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[3] / "ci"))

from mutants import Reach, StaleTarget, faults_at, rewritten, sites_in, summary  # noqa: E402

SOURCE = '''
class Door:
    def opens(self, guest, keys):
        """Whether it does."""
        if guest is None:
            LOG.debug("nobody")
        name = "é"; count = keys.get(
            "count", 0)
        if count > 1 and guest:
            return True
        return False
'''
SITES = sites_in("door", SOURCE, ["Door.*"])


def door(edits, hits):
    names = {"_conform_hit": hits.append}
    exec(rewritten(SOURCE, edits), names)
    return names["Door"]()


def test_reporting_changes_neither_behaviour_nor_lines():
    edits, hits = [(site, number, ast.unparse(site.node)) for number, site in enumerate(SITES)], []
    assert door(edits, hits).opens("ann", {"count": 2}) is True
    assert hits == [0, 1, 2, 3]
    assert rewritten(SOURCE, edits).count("\n") == SOURCE.count("\n")


def test_logging_takes_no_fault():
    assert [site.node.lineno for site in SITES] == [7, 7, 9, 10, 11]


def test_a_fault_changes_what_the_code_does():
    fault = next(fault for fault in faults_at(SITES[2]) if fault.kind == "comparison")
    assert door([], []).opens("ann", {"count": 1}) is False
    assert door([(fault.site, 0, fault.text)], []).opens("ann", {"count": 1}) is True


def test_ids_differ_and_outlast_a_move():
    ids = [fault.id for site in SITES for fault in faults_at(site)]
    moved = sites_in("door", "import os\n" + SOURCE, ["Door.opens"])
    assert ids == [fault.id for site in moved for fault in faults_at(site)]
    assert len(set(ids)) == len(ids) > len(SITES)


def test_a_function_that_is_gone_is_an_error():
    with pytest.raises(StaleTarget):
        sites_in("door", SOURCE, ["Door.shuts"])


def test_rows_of_the_served_spec_come_first_and_none_is_lost():
    rows = {name: {"kinds": [name], "cost": 1, "breadth": 1} for name in ("A/1", "B/1", "C/1", "D/1")}
    reach = Reach({"rows": rows, "direct": {"0": ["A/1", "B/1"]}, "at_boot": {"0": ["C/1"]}})
    assert reach.rounds(reach.rows_of(0, ["B"]), 100) == [["B/1"], ["A/1", "C/1"]]


def test_the_share_counts_only_faults_that_break_a_clause():
    entry = dict.fromkeys(
        ["id", "module", "line", "function", "rows_run", "rows_reaching", "was", "now", "monitors"], ""
    )
    breaking, harmless = {"breaks": "A/1", "why": ""}, {"breaks": None, "why": ""}
    outcomes = [("caught", None), ("survived", breaking), ("survived", harmless), ("unreached", None), ("error", None)]
    text = summary([entry | {"outcome": outcome, "verdict": verdict} for outcome, verdict in outcomes])
    assert "\n1 of 4 clause-breaking faults were caught (25%); 2 with no verdict yet count as missed\n" in text
