"""The commands that read the catalogue and results: list, explain, diff, merge, gaps and docs."""

import json
from xml.etree import ElementTree

import pytest
from samples import HOSTILE, row, save
from served import conform

CAUSE = ["--package=ovos-core", "--kind=bug", "--summary=Two end markers", "--cause=service.py, end: runs twice"]


@pytest.fixture(scope="module")
def clauses():
    return [line.split()[0] for line in conform("list").stdout.splitlines()]


def test_list_and_explain_take_selectors_in_any_case(clauses):
    assert conform("list", clauses[0].lower()).stdout.split()[0] == clauses[0]
    assert conform("explain", clauses[0].lower()).stdout.startswith(f"{clauses[0]}\n")
    for command in ("list", "explain"):
        typo = conform(command, clauses[0][:-1])
        assert (typo.returncode, "did you mean" in typo.stderr) == (2, True)


def test_diff_exits_by_what_changed(tmp_path):
    good = save(tmp_path / "good.json", row("A-1/1/a"), row("A-1/1/b"))
    bad = save(tmp_path / "bad.json", row("A-1/1/a", "xfail", "2"), row("A-1/1/b"))
    broken = save(tmp_path / "broken.json", row("A-1/1/a", "error"), row("A-1/1/b"))
    for before, after, code, words in [
        (good, good, 0, "Nothing got worse"),
        (good, bad, 1, "WORSE A-1/1/a"),
        (bad, good, 0, "BETTER A-1/1/a"),
        (bad, broken, 3, "1 row could not be judged"),
    ]:
        done = conform("diff", before, after)
        assert (done.returncode, words in done.stdout) == (code, True), done.stdout


def test_a_long_comparison_is_grouped_by_cause_unless_verbose(tmp_path):
    names = [f"A-1/1/row-{number}" for number in range(24)]
    good = save(tmp_path / "good.json", *map(row, names))
    bad = save(tmp_path / "bad.json", *(row(name, "fail", "2") for name in names))
    brief, whole = (conform("diff", good, bad, *options).stdout for options in ([], ["--verbose"]))
    assert (brief.count("WORSE"), whole.count("WORSE")) == (1, 24)
    assert "WORSE 24 rows share one cause" in brief and "--verbose" in brief
    assert brief.splitlines()[-1] == whole.splitlines()[-1] == "24 rows got worse (24 judged)"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": 1, "clau', "not valid JSON"),
        ('{"format": 2}', "format 2 is newer"),
        ('{"format": 1}', '"clauses" is missing'),
        ('{"format": 1, "clauses": [\n{"id": "a", "verdict": "fine"}]}', 'r.json:2: "verdict" is "fine"'),
    ],
)
def test_a_broken_results_file_is_bad_input(tmp_path, text, cause):
    (tmp_path / "r.json").write_text(text)
    for command in ("diff r.json r.json", "merge r.json", "docs --results r.json", "gaps prune --results r.json"):
        done = conform(*command.split(), cwd=tmp_path)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_merge_writes_the_reports_of_the_whole_run(tmp_path, clauses):
    first = save(tmp_path / "1.json", row(clauses[0]), shard="1/2")
    second = save(
        tmp_path / "2.json",
        row(clauses[1], "fail", HOSTILE + "\x1b"),
        shard="2/2",
        rerun_options=["--pins", "elsewhere"],
    )
    (tmp_path / "pins.lock").touch()
    assert conform("merge", second, cwd=tmp_path).returncode == 2
    assert not (tmp_path / "results").exists()

    done = conform("merge", second, first, cwd=tmp_path)
    assert (done.returncode, f"--pins {tmp_path}/pins.lock" in done.stdout) == (1, True)
    merged = json.loads((tmp_path / "results/results.json").read_text())
    assert [clause["id"] for clause in merged["clauses"]] == clauses[:2]
    assert HOSTILE in ElementTree.parse(tmp_path / "results/junit.xml").find(".//failure").text


def test_gaps_are_accepted_and_pruned_a_file_at_a_time(tmp_path, clauses):
    first, last = clauses[0], clauses[-1]
    bad = save(tmp_path / "bad.json", row(first, "fail", "2"), row(last, "fail", "0"))
    folder = tmp_path / "gaps"
    files = [folder / f"{clause.split('/')[0]}.json" for clause in (first, last)]
    assert conform("gaps", "accept", "--gaps", folder, "--results", bad, last).returncode == 0
    by_hand = json.dumps(json.loads(files[1].read_text()), indent=8)
    files[1].write_text(by_hand)

    for _ in range(2):
        done = conform("gaps", "accept", "--gaps", folder, "--results", bad, first, "--gap=twice", *CAUSE)
        assert done.returncode == 0, done.stderr
    finding = {"clause": first, "case": "main", "label": "one end marker", "seen": "2"}
    assert files[0].read_text().splitlines().count(f"   {json.dumps(finding)}") == 1
    assert "runs twice" in conform("explain", "--gaps", folder, first).stdout

    mended = save(tmp_path / "mended.json", row(first), row(last, "fail", "0"))
    assert "twice: closed" in conform("gaps", "prune", "--gaps", folder, "--results", mended).stdout
    assert not files[0].exists()
    assert files[1].read_text() == by_hand


def test_docs_need_a_full_run_and_show_drift(tmp_path, clauses):
    rows = [row(clause) for clause in clauses]

    def docs(rows, *options, **facts):
        return conform("docs", "--results", save(tmp_path / "r.json", *rows, **facts), *options, cwd=tmp_path)

    assert "is not a run of the built-in pins.lock" in docs(rows).stderr
    (tmp_path / "pins.lock").write_text("ovos-core==2.0\n")
    assert docs(rows, rerun_options=["--fault", "drop *"]).returncode == 2
    assert docs(rows[1:]).returncode == 2
    assert docs([row(clauses[0], "error"), *rows[1:]]).returncode == 3
    assert docs(rows, "--check").returncode == 1
    assert not (tmp_path / "docs").exists()
    assert docs(rows, seconds=1).returncode == 0
    assert docs(rows, "--check", seconds=2).returncode == 0
    drift = docs([row(clauses[0], "fail", "2"), *rows[1:]], "--check")
    assert (drift.returncode, "docs/coverage.md:" in drift.stdout) == (1, True)
    (tmp_path / "docs/known-gaps.md").write_text("My own page")
    assert (docs(rows).returncode, (tmp_path / "docs/known-gaps.md").read_text()) == (2, "My own page")
