"""Links to the specs' sections, and --from."""

import json
import re
from pathlib import Path

from kettles import kettles_fixture  # noqa: F401
from samples import row, save

ROOT = Path(__file__).parents[3]
MARKER = "PIPELINE-1/9.5/one-end-marker"


def load(folder):
    results = json.loads((folder / "results.json").read_text())
    return results, {clause["id"].partition("/")[2]: clause.get("quote") for clause in results["clauses"]}


def test_accept_records_githubs_anchors(kettles):
    assert kettles.conform("specs", "accept", "--from", "texts").returncode == 0
    spec = json.loads(kettles.file.read_text())
    anchors = {"1": "1-heating--the-on_boil-rule", "2": "2-pouring", "KETTLE-1/2/cool": "3-conformance"}
    assert (spec["anchors"], spec["commit"]) == (anchors, "a" * 40)

    kettles.reword("# Kettles", "# 2 Pöuring\n\n# 0. Kettles")
    kettles.reword("2. Pouring", "2. PÖURING")
    kettles.conform("specs", "accept", "--from", "texts")
    spec = json.loads(kettles.file.read_text())
    assert (spec["anchors"]["2"], spec["commit"]) == ("2-pöuring-1", None)


def test_every_row_of_a_spec_links_to_a_section_at_its_commit(kettles):
    for file in ROOT.glob("specs/*.json"):
        spec = json.loads(file.read_text())
        links = re.findall(r"^  link +(.*)#(.+)$", kettles.conform("explain", f"{spec['spec']}/").stdout, re.M)
        document = f"https://github.com/OpenVoiceOS/architecture/blob/{spec['commit'] or 'HEAD'}/{spec['document']}"
        anchors = [
            spec["anchors"].get(row["id"]) or spec["anchors"][row["id"].split("/")[1]] for row in spec["clauses"]
        ]
        assert links == [(document, anchor) for anchor in anchors]
    assert "  link " not in kettles.conform("explain", "STACK/").stdout


def test_a_failure_quotes_and_links(kettles):
    out = kettles.merge()
    results, quotes = load(out)
    assert quotes["1/stops"] == ["A kettle MUST stop at the boil.", "A kettle MUST: keep its handle cool."]
    assert "warnings" not in results
    for text in (kettles.merged.stdout, (out / "summary.md").read_text(), (out / "junit.xml").read_text()):
        assert "A kettle MUST stop at the boil." in text
        assert f"{kettles.link}#1" in text


def test_a_comparison_quotes_what_got_worse(kettles):
    save(kettles.folder / "earlier.json", row("KETTLE-1/1/stops"))
    out = kettles.merge()
    for options in ([], ["--markdown"]):
        shown = kettles.conform("diff", "earlier.json", out, *options).stdout
        assert "A kettle MUST stop at the boil." in shown
        assert f"{kettles.link}#1" in shown


def test_a_row_that_lost_any_sentence_is_not_quoted(kettles):
    kettles.reword("handle cool", "handle hot")
    out = kettles.merge()
    results, quotes = load(out)
    assert (quotes["1/stops"], quotes["1/beeps"]) == (None, ["It SHOULD beep."])
    warning = "--from: kettle.md is not the catalogued revision, so 2 of the rows of KETTLE-1 are not quoted"
    assert results["warnings"] == [warning]
    assert warning in (out / "summary.md").read_text()
    assert warning in kettles.merged.stderr


def test_shards_keep_their_documents(kettles):
    results, quotes = load(kettles.merge())
    save(kettles.folder / "1.json", row("MSG-1/2/envelope"), shard="1/2")
    (kettles.folder / "2.json").write_text(json.dumps(results | {"shard": "2/2"}))
    kettles.conform("merge", "1.json", "2.json", "--out", "both")
    merged, merged_quotes = load(kettles.folder / "both")
    assert (merged["documents"], merged_quotes["1/stops"]) == (results["documents"], quotes["1/stops"])


def test_a_spec_nested_without_end_still_gives_results_that_open(kettles):
    kettles.reword("The lid is round.", f"\n\n{'> ' * 5000}{'*a ' * 3000}deep{' b*' * 3000}")
    out = kettles.merge()
    assert "deep" in json.dumps(load(out)[0]["documents"])
    assert kettles.conform("diff", out, out).returncode == 0


def test_a_link_that_is_no_plain_address_stays_out_of_markdown(kettles):
    forged = row(MARKER, "fail", "2") | {"link": "https://a.example/) ![x](https://b.example/"}
    kettles.conform("merge", save(kettles.folder / "forged.json", forged, shard="1/1"), "--out", "out")
    assert "example" not in (kettles.folder / "out/summary.md").read_text()


def test_a_source_without_the_documents_is_refused_before_anything_runs(kettles):
    kettles.file.unlink()
    (kettles.folder / "trace").write_text("[]")
    for command in (["run", MARKER], ["preflight", "ovos-core@dev", "--only", MARKER], ["monitor", "trace"]):
        for source, cause in (("texts", "--from: the document of "), ("nowhere", "neither a folder")):
            refused = kettles.conform(*command, "--from", source, "--out", "out")
            assert (refused.returncode, cause in refused.stderr) == (2, True), refused.stderr
    assert not (kettles.folder / "out").exists()


def test_one_missing_document_is_a_warning(kettles):
    kettles.file.unlink()
    (kettles.folder / "texts/pipeline-1.md").write_text("# Another text\n\n## 9.5 Ends\n\nA turn MUST end.\n")
    topics = ["ovos.utterance.handle", "ovos.utterance.handled"]
    (kettles.folder / "trace").write_text(json.dumps([{"type": topic} for topic in topics]))
    kettles.conform("monitor", "trace", "--from", "texts", "--out", "out")
    results, quotes = load(kettles.folder / "out")
    assert (list(results["documents"]), set(quotes.values())) == (["PIPELINE-1"], {None})
    assert any(warning.startswith("--from: the document of MSG-1") for warning in results["warnings"])
    assert all("#" in clause["link"] for clause in results["clauses"])
