"""The manual's walk-through, followed in a copy of the tree; and mistakes in a suite's literals."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
GUIDE = (ROOT / "docs/writing-suites.md").read_text().partition("## Rules")[0]


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.S)


@pytest.fixture
def tree(tmp_path):
    """With the objects that are built already, so that only what a test adds is compiled."""
    for name in ("harness", "suites", "specs", "ci", "build/harness", "build/suites"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("Makefile", "pins.lock"):
        shutil.copy2(ROOT / name, tmp_path)
    return tmp_path


def shell(tree, script):
    plain = {name: value for name, value in os.environ.items() if name not in ("MAKEFLAGS", "BUILD", "CFLAGS")}
    return subprocess.run(["sh", "-ec", script], cwd=tree, env=plain, capture_output=True, text=True, timeout=600)


def test_the_walk_through_leads_from_a_sentence_to_a_gap(tree):
    (suite,), (row,), (failure,), (checking, accepting) = map(blocks, ("c", "json", "text", "sh"))
    (tree / "suites/PIPELINE-1" / suite.split()[1]).write_text(suite)
    rowless = shell(tree, checking.replace("specs links", "--version"))
    assert (rowless.returncode, "needs a row; add one to specs/PIPELINE-1.json" in rowless.stderr) == (2, True)

    catalogue = tree / "specs/PIPELINE-1.json"
    assert re.search(r'"fingerprints": \["(\w+)"', row)[1] in catalogue.read_text()
    catalogue.write_text(catalogue.read_text().replace('"clauses": [\n', f'"clauses": [\n{row}', 1))
    failed = shell(tree, checking)
    assert failed.returncode == 1, failed.stdout + failed.stderr
    assert [line for line in failure.splitlines() if line not in failed.stdout] == []

    accepted = shell(tree, accepting)
    assert (accepted.returncode, "1 clause: 1 xfail" in accepted.stdout) == (0, True), accepted.stdout


MISTAKES = """#include "support/suite.h"
const char *const mistakes[] = {
    J({"ok": False}),
    J({"id": "$sesion"}),
    J({"n": {"@within": [1, 2]}}),
    PY(print($word) +),
    "$skil:go",
    J({"n": $1, "id": $id, "in": {"@either": $2}}), /* J(not) "$this" */
    J({"key": 1,
       "key": 2}),
};
void hide(Case *t) { let(t, "hidden", 1); }
"""

MISTAKEN_SUITES = """#include "support/suite.h"
static const char *const pattern = J({"ok": True});
SUITE("MSG-1/2/literal", .needs = CORE) { expect_value(t, "it is", 1, pattern); }
SUITE("MSG-1/2/python", .needs = SKILLS)
{
    expect_match(t, "it raises", try_python(t, host(t), PY(mispelt())), J({"type": "raised"}));
}
SUITE("MSG-1/2/values", .needs = SKILLS)
{
    const json_t *text = text_value(t, "\\"); raise SystemExit(\\"$word \\\\");
    expect_value(t, "text stays text", run_python(t, host(t), fill(t, PY([$1, "<$1>"[1:-1]]), text)),
                 fill(t, J([$1, $1]), text));
}
"""


def test_a_mistake_in_a_literal_is_reported_in_its_place(tree):
    (tree / "suites/MSG-1/mistakes.c").write_text(MISTAKES)
    links = shell(tree, "make -s -j2; build/ovos-conform specs links")
    assert sorted(map(int, re.findall(r"^suites/MSG-1/mistakes.c:(\d+):", links.stdout, re.M))) == [3, 4, 5, 6, 7, 9]
    assert (links.returncode, "mistakes.c: a file with no suite must not `let`" in links.stdout) == (1, True)

    (tree / "suites/MSG-1/mistakes.c").write_text(MISTAKEN_SUITES)
    names = ("literal", "python", "values")
    rows = "".join(f'{{"id": "MSG-1/2/{name}", "level": "RULE", "role": "r", "summary": "s"}},' for name in names)
    catalogue = tree / "specs/MSG-1.json"
    catalogue.write_text(catalogue.read_text().replace('"clauses": [', f'"clauses": [{rows}', 1))
    done = shell(tree, "make -s -j2; build/ovos-conform run " + " ".join(f"MSG-1/2/{name}" for name in names))
    assert "3 clauses: 1 pass, 2 error" in done.stdout, done.stdout + done.stderr
    assert "suites/MSG-1/mistakes.c:2: invalid token" in done.stdout
    assert "the suite's Python is wrong: name 'mispelt' is not defined" in done.stdout


def test_the_reference_names_every_function():
    page = (ROOT / "docs/suite-reference.md").read_text()
    headers = "".join(
        (ROOT / "harness" / name).read_text() for name in ("judge/suite.h", "ovos/messages.h", "stack/actions.h")
    )
    functions = set(re.findall(r"^\w[\w *]*?(\w+)\((?:Case \*t|void|const Scope)", headers, re.M)) - {"case_at"}
    assert len(functions) > 50
    assert {name for name in functions if not re.search(rf"`{name}[`(]", page)} == set()
