"""report.html and the daemon's page, in headless Chromium."""

import json
import shutil

import pytest
from forge import forge_fixture  # noqa: F401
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
    page.get_by_label("Search").fill("END marker")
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


def test_the_daemon_shows_history_and_targets_side_by_side(page, daemon):
    targets = {"dev": ROWS, "lock": [*ROWS[:2], row(BROKEN)]}
    for night in (1, 2):
        files, runs = {}, []
        for name, rows in targets.items():
            files[f"{name}/results.json"] = results(*rows)
            files[f"{name}/verdicts.json"] = {"verdicts": {clause["id"]: clause["verdict"] for clause in rows}}
            share = {"PIPELINE-1": [2 if name == "lock" else 3 - night, 2]}
            runs.append({"target": name, "folder": name, "started": f"2026-01-0{night}T03:00:00Z", "specs": share})
        daemon.store(night, files, runs, kind="nightly", pins=[HOSTILE])
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(daemon.start().url)
    expect(page.locator(".plot")).to_contain_text("dev 50%, lock 100%")
    expect(page.locator(".plot polyline")).to_have_count(2)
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
