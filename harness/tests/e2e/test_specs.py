"""`specs`, on a small document about kettles."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
DOCUMENT = """\
# Kettles

## 1. Heating

A kettle **MUST** stop when the water in it has come to the boil. It SHOULD beep.
The lamp is red while it heats. The lid is round.

## 2. Pouring

The spout MUST NOT drip. The word MUST is loud.

## 3. Conformance

### A kettle MUST:

- stop at the boil;
- keep its handle cool.
"""
ROWS = {
    "1/stops": ("MUST", ["come to the boil", "stop at the boil"]),
    "1/beeps": ("SHOULD", ["beep"]),
    "1/lamp": ("RULE", ["lamp"]),
    "2/dry": ("MUST", ["drip"]),
    "3/cool": ("MUST", ["handle"]),
}
SUPERSEDED = {"kind": "superseded", "reason": "Upstream dropped it"}
GAP = {
    "id": "wet-spout",
    "kind": "bug",
    "package": "kettle",
    "versions": "==1",
    "summary": "The table gets wet",
    "cause": "spout.py, pour: no lip",
    "findings": [{"clause": "KETTLE-1/2/dry", "case": "main", "label": "drops", "seen": "2"}],
}


def conform(folder, *arguments):
    command = [os.environ["OVOS_CONFORM"], *arguments]
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache")}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120)


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.file = folder / "specs/KETTLE-1.json"
        self.document = folder / "texts/kettle.md"
        (folder / "specs/gaps").mkdir(parents=True)
        (folder / "specs/gaps/KETTLE-1.json").write_text(json.dumps({"format": 1, "gaps": [GAP]}))
        self.document.parent.mkdir()
        self.document.write_text(DOCUMENT)
        head = {"format": 1, "spec": "KETTLE-1", "title": "Kettles", "document": "kettle.md", "commit": "a" * 40}
        self.file.write_text(json.dumps({**head, "clauses": []}))
        lines = self.sentences()

        def fingerprint(words):
            return next(line[2] for line in lines if words in line[3])

        clauses = [
            {"id": f"KETTLE-1/{name}", "level": level, "role": "kettle", "summary": f"About {name}"}
            | {"fingerprints": [fingerprint(words) for words in sentences]}
            for name, (level, sentences) in ROWS.items()
        ]
        informative = [{"fingerprint": fingerprint("is loud"), "reason": "It binds nobody"}]
        self.file.write_text(json.dumps({**head, "clauses": clauses, "informative": informative}))
        self.expect(0, "accept")

    def expect(self, code, action, *more, source="texts"):
        result = conform(self.folder, "specs", action, "--from", source, *more)
        assert result.returncode == code, result.stdout + result.stderr
        return result.stdout + result.stderr

    def sentences(self, *options):
        return [line.split("\t") for line in self.expect(0, "sentences", *options).splitlines()]

    def reword(self, old, new):
        assert old in self.document.read_text()
        self.document.write_text(self.document.read_text().replace(old, new))

    def catalogue(self):
        return json.loads(self.file.read_text())

    def row(self, name, **changes):
        catalogue = self.catalogue()
        row = next(row for row in catalogue["clauses"] if row["id"] == f"KETTLE-1/{name}")
        if changes:
            row.update(changes)
            self.file.write_text(json.dumps(catalogue))
        return row


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_the_rows_suites_and_gaps_of_this_checkout_agree():
    result = conform(ROOT, "specs", "links")
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_gap_that_names_no_row_is_a_broken_link(project):
    project.row("2/dry", id="KETTLE-1/2/other")
    result = conform(project.folder, "specs", "links")
    assert result.returncode == 1
    assert "specs/gaps/KETTLE-1.json: the gap wet-spout names KETTLE-1/2/dry, which has no row" in result.stdout


def test_sentences_are_listed_with_their_rows(project):
    lines = project.sentences("--keywords", "--width", "8", "kettle-1")
    assert [line[:2] + line[3:] for line in lines] == [
        ["1", "MUST", "A kettle…", "KETTLE-1/1/stops"],
        ["1", "SHOULD", "It SHOUL…", "KETTLE-1/1/beeps"],
        ["2", "MUST", "The spou…", "KETTLE-1/2/dry"],
        ["2", "MUST", "The word…", "informative"],
        ["3", "MUST^", "- stop at …", "KETTLE-1/1/stops"],
        ["3", "MUST^", "- keep its…", "KETTLE-1/3/cool"],
    ]
    assert project.sentences("--keywords", "--unclaimed") == []


def test_layout_is_no_rewording(project):
    text = DOCUMENT.replace("**MUST** stop", "MUST\n_stop_").replace("\n", "\r\n")
    project.document.write_bytes(text.encode("utf-8-sig"))
    before = project.file.read_bytes()
    assert project.expect(0, "check") == "specs: 1, rows: 5, problems: 0\n"
    project.expect(0, "accept")
    assert project.file.read_bytes() == before


def test_a_new_keyword_sentence_needs_a_row_even_if_it_repeats_one(project):
    project.reword("is loud.", "is loud.\n\nIt SHOULD beep.")
    assert "kettle.md:12: no row claims this SHOULD of KETTLE-1 §2" in project.expect(1, "check")
    project.expect(1, "accept")


def test_new_sentences_are_listed_until_they_are_accepted(project):
    project.reword("is round.", "is round. The base is flat.")
    assert [line[3] for line in project.sentences("--new")] == ["The base is flat."]
    project.expect(0, "accept")
    assert project.sentences("--new") == []


def test_a_rewording_is_shown_beside_its_row_and_can_be_accepted(project):
    project.reword("NOT drip", "NOT dribble")
    shown = project.expect(1, "check")
    for part in ("was reworded\n", "The spout MUST NOT dribble.", "KETTLE-1/2/dry", "suite  none", "wet-spout"):
        assert part in shown
    assert "problems: 1" in shown
    project.expect(0, "accept")
    project.expect(0, "check")
    assert project.catalogue()["commit"] is None


def test_a_sentence_with_no_keyword_is_followed_too(project):
    project.reword("is red", "is blue")
    shown = project.expect(1, "check")
    assert "The lamp is blue" in shown and "KETTLE-1/1/lamp" in shown and "The lid" not in shown


def test_accepting_a_weaker_lead_in_lowers_the_rows_that_rest_on_it_alone(project):
    project.reword("A kettle MUST:", "A kettle SHOULD:")
    assert "A kettle SHOULD: keep its handle cool." in project.expect(1, "check")
    assert "KETTLE-1/3/cool: was a MUST, and is now a SHOULD" in project.expect(0, "accept")
    assert (project.row("3/cool")["level"], project.row("1/stops")["level"]) == ("SHOULD", "MUST")


def test_a_renumbered_section_keeps_its_rows(project):
    project.reword("## 2.", "## 7.")
    assert "has the same words" in project.expect(1, "check")
    project.expect(0, "accept")
    assert ["7", "KETTLE-1/2/dry"] in [[line[0], line[-1]] for line in project.sentences()]


def test_neighbours_are_paired_in_order_with_a_warning(project):
    project.reword("beep.\nThe lamp is red", "whistle.\nThe lamp is blue")
    assert project.expect(1, "check").count("the pairing is not certain") == 2
    project.expect(0, "accept")
    assert ["It SHOULD whistle.", "KETTLE-1/1/beeps"] in [line[3:] for line in project.sentences()]


def test_a_split_sentence_is_left_to_a_person(project):
    project.reword("NOT drip.", "NOT leak. It MUST NOT spit.")
    before = project.file.read_bytes()
    project.expect(1, "accept")
    assert project.file.read_bytes() == before
    assert project.expect(1, "check").count("    maybe ") == 2


def test_a_removed_restatement_is_dropped_but_a_last_sentence_is_not(project):
    project.reword("- stop at the boil;\n", "")
    project.reword(" It SHOULD beep.", "")
    assert project.expect(1, "check").count("with nothing in its place") == 2
    assert project.expect(1, "accept").count("with nothing in its place") == 1
    assert len(project.row("1/stops")["fingerprints"]) == len(project.row("1/beeps")["fingerprints"]) == 1


def test_a_row_that_lost_its_rule_is_superseded_and_kept(project):
    project.reword(" It SHOULD beep.", "")
    shown = project.expect(1, "accept")
    assert "keep the row and supersede it" in shown and "remove" not in shown
    project.row("1/beeps", exempt=SUPERSEDED)
    assert "`specs accept` settles this" in project.expect(1, "check")
    project.expect(0, "accept")
    assert project.row("1/beeps")["fingerprints"] == []
    project.expect(0, "check")


def test_a_superseded_row_leaves_the_reversed_rule_to_its_successor(project):
    project.reword("MUST NOT drip", "SHOULD drip")
    project.row("2/dry", exempt=SUPERSEDED)
    assert "no row claims this SHOULD" in project.expect(1, "accept")
    assert (project.row("2/dry")["level"], project.row("2/dry")["fingerprints"]) == ("MUST", [])


def test_a_superseded_row_needs_no_list_of_fingerprints(project):
    catalogue = project.catalogue()
    row = {"id": "KETTLE-1/1/old", "level": "MUST", "role": "kettle", "summary": "Old", "exempt": SUPERSEDED}
    project.file.write_text(json.dumps({**catalogue, "clauses": [*catalogue["clauses"], row]}))
    project.expect(0, "check")
    project.expect(0, "accept")
    assert project.row("1/old") == row


def test_an_informative_sentence_with_no_certain_heir_is_dropped(project):
    project.reword("The word MUST is loud.", "Words are loud. Some are not.")
    project.expect(0, "accept")
    assert project.catalogue()["informative"] == []


def test_the_commit_of_a_plain_folder_can_be_given(project):
    project.reword("NOT drip", "NOT dribble")
    assert "40 hex digits" in project.expect(2, "accept", "--commit", "dev")
    project.expect(0, "accept", "--commit", "b" * 40)
    assert project.catalogue()["commit"] == "b" * 40


@pytest.mark.parametrize(
    "name, changes, code, message",
    [
        ("2/dry", {"level": "SHOULD"}, 1, "is a SHOULD, but its sentences make it a MUST"),
        ("1/beeps", {"level": "RULE"}, 1, "is a RULE, but its sentences make it a SHOULD"),
        ("1/lamp", {"level": "MUST"}, 1, "is a MUST, but its sentences make it a RULE"),
        ("1/lamp", {"fingerprints": []}, 1, "KETTLE-1/1/lamp has no fingerprint"),
        ("1/lamp", {"fingerprints": ["0" * 12]}, 1, "is gone, or was never in the document"),
        ("1/lamp", {"fingerprints": ["red"]}, 2, "12 hex digits"),
        ("1/lamp", {"fingerprints": [3]}, 2, "specs/KETTLE-1.json"),
        ("1/stops", {"summary": "Off: When the water, in it, has come to rest"}, 1, "copies the document"),
        ("1/stops", {"summary": "Off once the water in it has come to rest"}, 0, "problems: 0"),
    ],
)
def test_a_row_is_held_to_its_sentences(project, name, changes, code, message):
    project.row(name, **changes)
    assert message in project.expect(code, "check")


def test_a_sentence_with_both_levels_needs_a_must_row_first(project):
    project.reword("It SHOULD beep.", "It SHOULD beep and MUST blink.")
    both = next(line[2] for line in project.sentences() if line[1] == "MUST+SHOULD")
    project.row("1/beeps", fingerprints=[both])
    assert "make it a MUST" in project.expect(1, "check")
    project.row("1/lamp", level="MUST", fingerprints=[both])
    project.expect(0, "check")


def git(project, *arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *arguments]
    return subprocess.run(command, cwd=project.document.parent, check=True, capture_output=True, text=True).stdout


def commit(project):
    git(project, "add", "-A")
    git(project, "commit", "-m", "Edit")
    return git(project, "rev-parse", "HEAD").strip()


def test_a_git_ref_is_checked_and_its_commit_recorded(project):
    git(project, "init", "-b", "dev")
    first = commit(project)
    git(project, "checkout", "-b", "feat/dribble")
    project.reword("NOT drip", "NOT dribble")
    second = commit(project)
    git(project, "checkout", "dev")
    project.reword("beep", "whistle")
    url = project.document.parent.as_uri()
    for source in (url, f"git+{url}@dev", f"{url}@{first}", "texts@dev"):
        project.expect(0, "check", source=source)
    assert "MUST NOT dribble" in project.expect(1, "check", source=f"{url}@feat/dribble")
    assert '"nope"' in project.expect(2, "check", source=f"{url}@nope")
    project.expect(0, "accept", source=f"{url}@feat/dribble")
    assert project.catalogue()["commit"] == second
    assert not list(project.folder.glob("cache/**/kettle.md"))


def test_a_link_in_a_commit_is_not_followed(project):
    project.document.rename(project.folder / "private.md")
    project.document.symlink_to(project.folder / "private.md")
    git(project, "init", "-b", "dev")
    commit(project)
    assert "has no plain file kettle.md" in project.expect(2, "sentences", source="texts@dev")


def test_bad_input_is_named(project):
    assert 'no spec "POT-1"' in project.expect(2, "check", "POT-1")
    assert "nowhere" in project.expect(2, "check", source="nowhere")
    assert "usage" in project.expect(2, "chekc")
    assert conform(project.folder, "specs", "check").returncode == 2
    project.document.write_text("It MUST hum. " * 100_000)
    assert "larger than the limit" in project.expect(2, "check")
    project.document.unlink()
    assert "the document of KETTLE-1: texts/kettle.md" in project.expect(2, "accept")
    (project.folder / "specs/outlines/KETTLE-1.txt").write_text("format 2\n")
    assert "newer ovos-conform" in project.expect(2, "check")


def test_outside_a_checkout_the_compiled_catalogue_is_used_and_never_written(tmp_path):
    (tmp_path / "stop-1.md").write_text("A kettle MUST hum.")
    result = conform(tmp_path, "specs", "check", "--from", ".", "STOP-1")
    assert result.returncode == 1 and "no row claims this MUST of STOP-1" in result.stdout
    assert conform(tmp_path, "specs", "accept", "--from", ".", "STOP-1").returncode == 2
    assert not (tmp_path / "specs").exists()


@pytest.mark.parametrize("row", json.loads((ROOT / "specs/MSG-1.json").read_bytes())["clauses"][:1])
def test_explain_says_when_it_cannot_quote(tmp_path, row):
    missing = conform(tmp_path, "explain", row["id"], "--from", ".")
    assert missing.returncode == 2 and "the document of MSG-1" in missing.stderr
    (tmp_path / "msg-1.md").write_text("A kettle MUST hum.")
    changed = conform(tmp_path, "explain", row["id"], "--from", ".")
    assert changed.returncode == 0 and f"{row['fingerprints'][0]} is not in this msg-1.md" in changed.stdout
