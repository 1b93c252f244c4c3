"""report.html and the daemon's page, in headless Chromium."""

import json
import re
import shutil

import pytest
from forge import forge_fixture  # noqa: F401
from kettles import kettles_fixture  # noqa: F401
from playwright.sync_api import expect, sync_playwright
from samples import HOSTILE, results, row, save
from served import conform, daemon_fixture  # noqa: F401

BROKEN = "PIPELINE-1/9.5/one-end-marker"
ROWS = [row("MSG-1/2/envelope"), row("PIPELINE-1/4/order"), row(BROKEN, "fail", HOSTILE)]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        program = shutil.which("google-chrome") or shutil.which("chromium")  # with neither, Playwright's own
        yield playwright.chromium.launch(executable_path=program, args=[only_loopback])


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    assert (errors, page.title(), page.locator("img").count()) == ([], "ovos-conform", 0)
    page.close()


@pytest.fixture
def report(tmp_path):
    conform("merge", save(tmp_path / "shard.json", *ROWS, shard="1/1"), "--out", tmp_path)
    return tmp_path / "report.html"


def test_the_report_filters_and_needs_no_other_file(page, report):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    rows = page.locator(".row")
    expect(rows).to_have_count(3)
    expect(page.locator(".spec", has_text="PIPELINE-1")).to_contain_text("1 pass, 1 fail")
    page.locator(".spec", has_text="PIPELINE-1").click()
    expect(rows).to_have_count(2)
    page.locator("button[value=pass]").click()
    expect(rows).to_contain_text(["PIPELINE-1/4/order"])
    page.locator("button[value=pass]").click()
    page.get_by_label("Search").fill("ONE-END asks")
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text(["✗ fail"])
    assert requests == [report.as_uri()]


def test_a_link_opens_a_row_to_its_diagram(page, report):
    page.goto(f"{report.as_uri()}#{BROKEN}")
    expect(page.locator(".lanes b")).to_have_text(["harness", "bus", "core", "skills"])
    expect(page.locator(".fault")).to_contain_text(HOSTILE)
    expect(page.locator(".offending")).to_contain_text([HOSTILE + "x"])
    expect(page.locator(".offending .badge")).to_have_text("✗ one end marker")
    page.locator(".step summary").nth(1).click()
    expect(page.locator(".step pre")).to_have_text(HOSTILE)


@pytest.mark.parametrize(("scheme", "paper"), [("light", "rgb(255, 255, 255)"), ("dark", "rgb(15, 19, 24)")])
def test_the_report_fits_a_phone(page, report, scheme, paper):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme=scheme)
    page.goto(f"{report.as_uri()}#{BROKEN}")
    expect(page.locator(".fault")).to_be_in_viewport()
    expect(page.locator("body")).to_have_css("background-color", paper)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


GAPS = {
    "forgets-the-summons": {"package": "ovos_persona", "kind": "bug", "impact": "users", "noticed": "It stays on"},
    "spells-it-otherwise": {"package": "ovos-core", "kind": "bug", "impact": "letter", "cause": "Unlike ovos-persona"},
    "of-an-earlier-release": {"package": "ovos-core", "kind": "bug", "summary": HOSTILE, "link": "javascript:alert(1)"},
}


def known(clause, gap, label):
    made = row(clause, "xfail", "2")
    made["findings"][0] |= {"gap": gap, "label": label}
    return made


def owned_rows():
    bridged = row("STOP-1/4/bridged") | {"via": "legacy", "link": "https://specs.example/stop.md#4-stop"}
    bridged["cases"][0]["frames"][0]["type"] = "mycroft.stop"
    return [
        row("MSG-1/2/envelope") | {"level": "SHOULD", "link": "javascript:alert(1)"},
        known("MSG-1/3/reply", "spells-it-otherwise", "the reply is spelt so"),
        known("STOP-1/2/dismissal", "forgets-the-summons", "nobody answers afterwards"),
        known("STOP-1/3/second", "of-an-earlier-release", "answers nobody"),
        bridged,
    ]


@pytest.fixture
def owned(tmp_path):
    """The address of a report with gaps of two packages."""
    pins = {name: {"version": "2.0", "commit": None} for name in ("ovos-core", "ovos-persona")}
    conform("merge", save(tmp_path / "shard.json", *owned_rows(), shard="1/1", gaps=GAPS, pins=pins), "--out", tmp_path)
    return (tmp_path / "report.html").as_uri()


def listed(page):
    return page.locator(":is(.row, .entry) > summary a")


def test_the_search_finds_packages_gaps_labels_and_topics(page, owned):
    page.goto(owned)
    for query, ids in {
        "ovos-persona": ["STOP-1/2/dismissal"],
        "spells-it-otherwise": ["MSG-1/3/reply"],
        "nobody answers": ["STOP-1/2/dismissal", "STOP-1/3/second"],
        '"nobody answers"': ["STOP-1/2/dismissal"],
        "mycroft.stop": ["STOP-1/4/bridged"],
        "constructor": [],
    }.items():
        page.get_by_label("Search").fill(query)
        expect(listed(page)).to_have_text(ids)


def test_filters_live_in_the_address(page, owned):
    page.goto(owned)
    page.get_by_label("Spec", exact=True).select_option("STOP-1")
    page.locator("button[value=xfail]").click()
    page.get_by_label("Search").fill("answers & more")
    expect(page).to_have_url(f"{owned}#?q=answers+%26+more&spec=STOP-1&verdict=xfail")
    page.get_by_label("Search").fill("afterwards")
    page.reload()
    expect(listed(page)).to_have_text(["STOP-1/2/dismissal"])
    expect(page.locator("button[value=xfail]")).to_have_attribute("aria-pressed", "true")

    page.goto(f"{owned}#MSG-1/3/reply")
    expect(page.locator(".row[open]")).to_have_id("MSG-1/3/reply")
    expect(listed(page)).to_have_count(5)
    page.go_back()
    expect(listed(page)).to_have_text(["STOP-1/2/dismissal"])
    page.get_by_role("button", name="Clear filters").click()
    expect(listed(page)).to_have_count(5)


def test_an_address_that_makes_no_sense_says_so(page, owned):
    page.goto(f"{owned}#MSG-1/9/none?view=constructor&package=%zz&gap=__proto__")
    expect(page.locator(".warning")).to_have_text("This run has no row MSG-1/9/none.")
    expect(page.get_by_label("Package")).to_have_value("%zz")
    expect(page.get_by_role("status")).to_have_text("0 of 5 clauses")


def test_legacy_passes_are_counted_apart_and_the_legend_explains_them(page, owned):
    page.goto(owned)
    expect(page.locator(".headline")).to_have_text("2 of 5 clauses pass, 1 of them only through a legacy dialect.")
    expect(page.locator(".spec small")).to_have_text(["1 pass, 1 xfail", "1 legacy pass, 2 xfail"])
    page.locator("button[value=pass]").click()
    expect(listed(page)).to_have_text(["MSG-1/2/envelope"])
    page.goto(f"{owned}#?verdict=legacy")
    expect(listed(page)).to_have_text(["STOP-1/4/bridged"])
    page.get_by_text("Legend").click()
    expect(page.locator(".legend dt")).to_contain_text(["✓ pass", "↺ legacy pass", "△ xfail", "– exempt"])


def test_a_row_links_to_its_section_and_to_no_script(page, owned):
    page.goto(f"{owned}#STOP-1/4/bridged")
    link = page.get_by_role("link", name="STOP-1 §4 upstream")
    expect(link).to_have_attribute("href", "https://specs.example/stop.md#4-stop")
    for clause in ("MSG-1/2/envelope", "STOP-1/3/second"):
        page.goto(f"{owned}#{clause}")
        expect(page.locator(f".row[id='{clause}'] .case")).to_be_visible()
    expect(page.locator("a[href^=javascript]")).to_have_count(0)


def test_the_view_by_package_leads_to_its_rows_and_gaps(page, owned):
    page.goto(owned)
    page.get_by_role("link", name="By package").click()
    persona = page.locator(".package", has_text="ovos-persona")
    expect(persona).to_contain_text("△ departs")
    expect(persona.locator(".shares")).to_have_text("1 xfail")
    expect(persona).to_contain_text("users notice 1")
    persona.get_by_role("link", name="1 clause").click()
    expect(listed(page)).to_have_text(["STOP-1/2/dismissal"])
    persona.get_by_role("link", name="1 gap").click()
    expect(listed(page)).to_have_text(["forgets-the-summons"])


def test_the_view_by_gap_goes_by_impact(page, owned):
    page.goto(f"{owned}#?view=gaps")
    expect(page.locator("h3")).to_contain_text(["Users notice", "letter", "Not rated"])
    expect(listed(page)).to_have_text(list(GAPS))
    expect(page.locator(".entry .summary")).to_contain_text(["It stays on", "", HOSTILE.replace("`", "")])
    page.get_by_label("Impact").select_option("letter")
    page.locator(".entry > summary small").click()
    expect(page.locator(".entry li")).to_have_text(["△ xfail MSG-1/3/reply the reply is spelt so"])
    page.locator(".entry li a").click()
    page.locator(".row[open] .gap a").click()
    expect(page.locator(".entry[open]")).to_contain_text("Unlike ovos-persona")
    expect(page.get_by_role("status")).to_have_text("1 of 3 gaps")


def test_a_run_with_both_bridge_modes_lists_the_legacy_topics(page, daemon):
    needs = [
        {"package": "ovos-audio", "how": "hears", "legacy": "speak", "topic": "ovos.speak", "rows": [BROKEN]},
        {"package": "ovos-core", "how": "sends", "legacy": HOSTILE, "topic": "ovos.stop", "rows": []},
        {"package": None, "how": "unknown", "legacy": None, "topic": None, "rows": [BROKEN, "MSG-1/2/envelope"]},
    ]
    daemon.store(1, {"results.json": results(*ROWS)})
    daemon.store(2, {"results.json": results(*ROWS, bridge="both", legacy_topics=needs)})
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{daemon.start().url}#1/:?view=topics")
    expect(page.locator(".tabs a")).to_have_text(["By spec", "By package", "By gap"])
    page.goto(f"{daemon.url}#2")
    page.get_by_role("link", name="Legacy topics").click()
    lines = page.locator(".needs tbody tr")
    expect(lines).to_contain_text(["hears onlyspeak", "outside any case", "not diagnosedneedsa topic"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_label("Package").select_option("ovos-audio")
    expect(lines.locator("td")).to_contain_text(["ovos-audio", "hears only", "speak", "ovos.speak", BROKEN])
    lines.get_by_role("link").click()
    expect(page.locator(".offending")).to_be_visible()


def test_results_of_an_earlier_release_have_every_view(page, daemon):
    daemon.store(1, {"results.json": results(*owned_rows(), gaps=GAPS)})
    page.goto(f"{daemon.start().url}#1/:?view=packages")
    expect(page.locator(".package b")).to_have_text(["ovos-core 2.0", "ovos-persona"])
    page.get_by_role("link", name="2 clauses").click()
    expect(listed(page)).to_have_text(["MSG-1/3/reply", "STOP-1/3/second"])
    page.get_by_label("Search").fill("spelt")
    expect(page).to_have_url(f"{daemon.url}#1/:?q=spelt&package=ovos-core")


def test_a_sentence_shows_its_worst_verdict_and_opens_its_rows(page, kettles):
    address = (kettles.merge() / "report.html").as_uri()
    page.goto(address)
    page.get_by_role("link", name="Spec text").click()
    sentences = page.locator(".sentence")
    expect(sentences).to_have_text(
        [
            "✗✓A kettle MUST stop at the boil.",
            "↺It SHOULD beep.",
            "The lamp is red.",
            "✓spout",
            "MUST NOT drip",
            "✗·keep its handle cool.",
        ]
    )
    verdicts = ["fail", "legacy", "unselected", "pass", "pass", "fail"]
    expect(sentences).to_have_class([f"sentence {verdict}" for verdict in verdicts])
    expect(page.locator(".text strong")).to_have_text(["MUST", "boil.", " ", "It SHOULD"])
    sentences.first.click()
    expect(listed(page)).to_have_text(["KETTLE-1/1/stops", "KETTLE-1/1/notices"])
    expect(page.locator(".row[open] blockquote").first).to_have_text("A kettle MUST stop at the boil.")
    sentences.nth(1).get_by_role("button").press("Enter")
    expect(page).to_have_url(f"{address}#KETTLE-1/1/beeps?view=text&spec=KETTLE-1")
    page.reload()
    expect(listed(page)).to_have_text(["KETTLE-1/1/beeps"])

    page.goto(f"{address}#KETTLE-1/2/dry")
    page.get_by_role("link", name="in the spec's text").click()
    expect(page.locator(".opened .row[open]")).to_have_id("KETTLE-1/2/dry")


def test_markup_in_a_spec_stays_text(page, kettles):
    page.goto(f"{(kettles.merge() / 'report.html').as_uri()}#?view=text")
    expect(page.locator(".text")).to_contain_text("<script>document.title = 'pwned'</script> <img src=x>")
    expect(page.locator(".text")).to_contain_text("A trap, a picture and a neighbour")
    hrefs = page.locator(".text a").evaluate_all("links => links.map((link) => link.href)")
    assert hrefs == ["https://pictures.example/a.png", kettles.link.replace("kettle.md", "teapot.md#1-lid")]


def test_a_forged_document_gets_no_element_of_its_choice(page, tmp_path):
    tree = ["div", {"style": "color: red"}, ["img", {"src": "x"}], ["a", {"href": "javascript:alert(1)"}, "here"]]
    conform(
        "merge", save(tmp_path / "s.json", *ROWS, shard="1/1", documents={"MSG-1": {"tree": tree}}), "--out", tmp_path
    )
    page.goto(f"{(tmp_path / 'report.html').as_uri()}#?view=text")
    expect(page.locator(".text")).to_have_text("here")
    assert page.locator(".text").inner_html() == "<div><span></span><span>here</span></div>"


def test_another_revision_is_called_so_and_its_new_words_get_no_verdict(page, kettles):
    kettles.reword("stop at the", "never stop at the")
    page.goto(f"{(kettles.merge() / 'report.html').as_uri()}#KETTLE-1/1/notices?view=text")
    expect(page.locator(".row[open]")).to_have_id("KETTLE-1/1/notices")
    expect(page.locator("blockquote")).to_have_count(0)
    page.get_by_role("link", name="Spec text").click()
    expect(page.locator(".text .warning")).to_contain_text("lacks a sentence of 2 rows")
    expect(page.locator(".sentence")).to_have_text(
        [re.compile(word) for word in ("beep", "lamp", "spout", "drip", "✗")]
    )


@pytest.mark.parametrize("view", ["packages", "gaps&gap=of-an-earlier-release", "text"])
def test_each_view_fits_a_phone(page, owned, kettles, view):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{(kettles.merge() / 'report.html').as_uri() if view == 'text' else owned}#?view={view}")
    expect(page.locator(".package, .entry, .text").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_large_report_is_packed_and_loses_nothing(page, daemon, tmp_path):
    rows = [row(f"MSG-1/2/row-{number}", "fail", "é") for number in range(300)]
    for number, made in enumerate(rows):
        made["cases"][0]["frames"][1]["text"] = f"{'a long frame ' * 1000}é{number}"
    conform("merge", save(tmp_path / "shard.json", *rows, shard="1/1"), "--out", tmp_path)
    report = tmp_path / "report.html"
    assert report.stat().st_size < (tmp_path / "results.json").stat().st_size / 10
    daemon.store(1, {"report.html": report.read_text()})
    for address in (report.as_uri(), f"{daemon.start().url}api/jobs/1/report.html"):
        page.goto(f"{address}#MSG-1/2/row-299")
        page.locator(".step summary").nth(1).click()
        expect(page.locator(".step pre")).to_have_text(f"{'a long frame ' * 1000}é299")
        page.get_by_label("Search").fill("row-29")
        expect(page).to_have_url(f"{address}#?q=row-29")


def test_the_daemon_renders_the_night(page, daemon):
    blame = {"pin": "ovos-core", "from": "1.0", "to": "2.0", "bisect": "ovos-conform bisect ovos-core"}
    worse = {"id": BROKEN, "from": "pass", "to": "fail", "why": [HOSTILE], "blame": blame}
    targets = [
        {"name": "dev", "comparison": {"compared": 3, "worse": [worse], "unjudged": []}, "closed_gaps": ["mended"]},
        {"name": "lock", "totals": "3 pass", "legacy_passes": 2},
        {"name": "alpha", "error": HOSTILE},
    ]
    files = {"summary.json": {"targets": targets}, "summary.md": "# Nightly conformance: something got worse\n"}
    daemon.store(1, files | {"dev/results.json": results(*ROWS)}, kind="nightly", exit=1)
    page.goto(daemon.start().url)
    expect(page.locator(".night .headline b")).to_have_text("Nightly conformance: something got worse")
    expect(page.locator(".night > section")).to_contain_text(
        ["Guilty pin: ovos-core, from 1.0 to 2.0", "dialect: 2.A first run", HOSTILE]
    )
    expect(page.locator(".night > section").first).to_contain_text("Gaps that closedmended")
    page.get_by_role("link", name=BROKEN).click()
    expect(page.locator(".offending")).to_be_visible()


def test_the_daemon_shows_history_and_targets_side_by_side(page, daemon):
    targets = {"dev": ROWS, "lock": [*ROWS[:2], row(BROKEN)]}
    for night in (1, 2):
        files, runs = {}, []
        for name, rows in targets.items():
            files[f"{name}/results.json"] = results(*rows)
            files[f"{name}/verdicts.json"] = {"verdicts": {clause["id"]: clause["verdict"] for clause in rows}}
            files[f"{name}/verdicts.json"]["via_legacy"] = ["MSG-1/2/envelope"]
            share = {"PIPELINE-1": [2 if name == "lock" else 3 - night, 2]}
            runs.append({"target": name, "folder": name, "started": f"2026-01-0{night}T03:00:00Z", "specs": share})
        runs[-1]["legacy_passes"] = {"PIPELINE-1": 1}
        daemon.store(night, files, runs, kind="nightly", pins=[HOSTILE])
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(daemon.start().url)
    expect(page.locator(".plot")).to_contain_text("dev 50%, lock 100% (50% legacy)")
    expect(page.locator(".plot polyline")).to_have_count(2)
    expect(page.locator(".rollup td")).to_have_text(
        ["MSG-1", "1 legacy pass", "1 legacy pass", "PIPELINE-1they differ in 1", "1 pass, 1 fail", "2 pass"]
    )
    page.get_by_role("link", name="1 pass, 1 fail").click()
    expect(listed(page)).to_have_text(["PIPELINE-1/4/order", BROKEN])
    page.go_back()
    page.get_by_text("Clause by clause").click()
    expect(page.locator("#targets tbody td")).to_have_text([BROKEN, "✗ fail", "✓ pass"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_label("Only the rows that differ").uncheck()
    expect(page.locator("#targets tbody tr")).to_have_count(3)
    page.locator("#targets a", has_text="fail").click()
    expect(page.locator(".offending")).to_be_visible()


def test_a_stored_report_works_in_its_sandbox(page, daemon, report):
    daemon.store(1, {"report.html": report.read_text()})
    page.goto(f"{daemon.start().url}api/jobs/1/report.html#{BROKEN}")
    expect(page.locator(".offending")).to_be_visible()
    assert page.evaluate("origin") == "null"


def test_rows_appear_while_a_job_runs(page, daemon):
    job = daemon.start().submit_endless()
    page.goto(daemon.url)
    with (daemon.state / "jobs" / job / "out/progress.jsonl").open("a", buffering=1) as progress:
        print(json.dumps({"event": "plan", "clauses": [clause["id"] for clause in ROWS]}), file=progress)
        expect(page.locator("button[value=waiting]")).to_contain_text("3 waiting")
        line = json.dumps({"event": "row", "row": ROWS[2]})
        print(json.dumps({"event": "row", "row": ROWS[0]}), line[:50], sep="\n", end="", file=progress, flush=True)
        expect(page.locator("button[value=pass]")).to_contain_text("1 pass")
        print(line[50:], file=progress)
        expect(page.locator("button[value=fail]")).to_contain_text("1 fail")
    daemon.request("DELETE", f"/api/jobs/{job}")
    expect(page.locator("tbody")).to_contain_text("cancelled")


def test_a_monitors_finding_draws_its_turn_and_a_theft_has_a_table(page, tmp_path):
    topics = ["ovos.utterance.handle", "ovos.utterance.handled", "ovos.utterance.handled"]
    (tmp_path / "trace").write_text(json.dumps([{"type": topic, "data": {"note": HOSTILE}} for topic in topics]))
    conform("monitor", tmp_path / "trace", "--out", tmp_path)
    page.goto(f"{(tmp_path / 'report.html').as_uri()}#{BROKEN}")
    expect(page.locator(".row[open] .step code")).to_have_text(topics)
    expect(page.locator(".row[open] .offending")).to_have_count(1)

    robbed = row("SKILL/5/keeps-its-utterances", "fail", "taken")
    robbed["findings"][0]["theft"] = {
        "utterance": HOSTILE,
        "lang": "en-US",
        "owner": "a:x",
        "thief": "b:y",
        "matcher": "m",
    }
    conform("merge", save(tmp_path / "shard.json", robbed, shard="1/1", matchers=["m"]), "--out", tmp_path / "fleet")
    page.goto((tmp_path / "fleet/report.html").as_uri())
    expect(page.locator("#thefts td")).to_contain_text(["", "en-US", "a:x", "b:y", "m"])
