"""The pages in headless Chromium."""

import csv
import io

import pytest
import rdflib
from playwright.sync_api import expect

import cdx_sem
from cdx_sem.web.rendering import case_url
from tests.web.serving import ENDLESS, MARKUP, ODD_CASES, is_being_read, wait_until

CDX = rdflib.Namespace("https://w3id.org/cdx-sem/ontology#")
TABLE = """case_id,respondent_id,rank,diagnosis,ward
cough,ann,1,Pneumonia,=A1
cough,ann,2,Asthma,east
cough,ben,1,wheezy chest,west
cough,cat,1,Bronchitus,west
cough,cat,2,Asthma,west
cough,dan,1,Pneumonia,west
other,ann,1,wheezy chest,east
"""


@pytest.fixture
def page(browser, server):
    """Afterwards, checks that no script failed and that nothing was asked of another address."""
    context = browser.new_context(base_url=server.url, reduced_motion="reduce")
    page, problems = context.new_page(), []

    def requested(request):
        if not request.url.removeprefix("blob:").startswith(f"{server.url}/"):
            problems.append(request.url)

    def logged(message):
        if message.type == "error" and "status of 4" not in message.text:
            problems.append(message.text)

    page.on("request", requested)
    page.on("console", logged)
    page.on("pageerror", problems.append)
    page.on("dialog", problems.append)
    yield page
    context.close()
    assert problems == []


def paste(page, table):
    page.goto("/")
    page.get_by_label("Paste a table").fill(table)
    page.get_by_role("button", name="Pool", exact=True).click()


def names(page):
    return page.locator(".ranking .name")


def downloaded(page, button, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def tab_to(page, locator):
    for _ in range(80):
        if locator.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"the keyboard does not reach {locator}")


def test_from_upload_through_a_corrected_link_to_the_download(page, server, tmp_path):
    (tmp_path / "ward.csv").write_text(TABLE)
    page.goto("/")
    page.get_by_label("Or upload a file").set_input_files(tmp_path / "ward.csv")
    expect(names(page).first).to_have_text("Pneumonia")

    page.get_by_role("button", name="Correct the link of wheezy chest").click()
    page.get_by_label("Search the graph").fill("asthma")
    page.locator("#found").get_by_role("button", name="Asthma").click()
    expect(page.locator("#corrections")).to_contain_text("wheezy chest → Asthma")
    expect(page.locator(".ranking li", has_text="3 votes").locator(".name")).to_have_text("Asthma")
    shown = page.locator(".ranking .score").all_inner_texts()

    linked = downloaded(page, "Corrected file", tmp_path)
    rows = list(csv.DictReader(io.StringIO(linked.read_text())))
    wheezy = [(r["concept"], r["link_method"]) for r in rows if r["diagnosis"] == "wheezy chest"]
    assert wheezy == [("SCTID:100016", "corrected"), ("", "unlinked")]
    assert [row["ward"] for row in rows[:2]] == ["'=A1", "east"]

    again = cdx_sem.open(server.store).aggregate(linked)
    assert shown == [f"{score:.3f}" for score in again.table.query("case_id == 'cough'").score]
    graph = rdflib.Graph().parse(downloaded(page, "RDF", tmp_path))
    assert sorted(map(float, graph.objects(None, CDX.score))) == sorted(again.table.score)
    assert (None, CDX.linkMethod, rdflib.Literal("corrected")) in graph
    run_id = graph.value(None, rdflib.RDF.type, CDX.Run).rpartition("/")[2]
    assert "SCTID:100016" in downloaded(page, "Collective", tmp_path).read_text()

    assert server.client.get(f"/run/{run_id}").status_code == 404
    page.get_by_role("button", name="Save the run").click()
    page.goto(page.get_by_role("link", name=f"run {run_id}").get_attribute("href"))
    expect(page.locator(".ranking .score")).to_have_text(shown)


def test_changing_the_method_moves_the_ranking(page):
    paste(page, TABLE)
    expect(names(page).first).to_have_text("Pneumonia")
    page.get_by_label("hop").uncheck()
    expect(page.locator(".ranking .score")).to_have_text(["2.000", "1.000", "1.000", "1.000"])
    page.get_by_label("Rank score").select_option("1/r2")
    expect(page.locator(".ranking li").last).to_contain_text("Asthma")
    expect(page.locator(".ranking li").last).to_contain_text("down from 2")
    page.locator("#case").select_option("other")
    expect(names(page)).to_have_text(["wheezy chest"])


def test_an_alternative_a_rejection_and_undoing_by_keyboard_alone(page):
    page.goto("/")
    tab_to(page, page.locator("#pasted"))
    page.keyboard.insert_text("case_id,respondent_id,diagnosis\n1,ann,asthma or pneumonia\n")
    tab_to(page, page.get_by_role("button", name="Pool", exact=True))
    page.keyboard.press("Enter")
    change = page.get_by_role("button", name="Change the link of asthma or pneumonia")
    steps = [
        (change, None),
        (page.locator("#alternatives").get_by_role("button", name="Pneumonia"), "Pneumonia"),
        (change, None),
        (page.get_by_role("button", name="Leave it unlinked"), "asthma or pneumonia"),
        (page.get_by_role("button", name="Undo"), "Asthma"),
    ]
    for button, first in steps:
        tab_to(page, button)
        page.keyboard.press("Enter")
        if first:
            expect(names(page)).to_have_text([first])


def test_a_bad_table_says_why_and_hides_the_old_ranking(page):
    paste(page, TABLE)
    expect(names(page).first).to_be_visible()
    page.get_by_label("Paste a table").fill(f"{MARKUP},b\n1,2\n")
    page.get_by_role("button", name="Pool", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("case_id")
    expect(names(page).first).to_be_hidden()
    page.get_by_role("button", name="Try an example").click()
    expect(names(page).first).to_be_visible()


def test_pasted_markup_stays_text(page):
    cell = '"{}"'.format(MARKUP.replace('"', '""').replace(";", ""))
    paste(page, f"case_id,respondent_id,diagnosis,role\n{cell},{cell},{cell},{cell}\n")
    expect(names(page).first).to_contain_text("<img src=x")
    page.get_by_role("button", name="Correct the link").click()
    page.get_by_label("Search the graph").fill(f"Marked {MARKUP} disease")
    page.locator("#found button").first.click()
    expect(page.locator("#corrections")).to_contain_text(MARKUP)
    expect(page.locator("img[onerror]")).to_have_count(0)


def test_every_page_is_whole_on_a_narrow_screen_and_keeps_text_as_text(page, run):
    page.set_viewport_size({"width": 320, "height": 640})
    with_markup = [
        f"/run/{run.run_id}",
        *(case_url(run.run_id, case) for case in ODD_CASES),
        "/concept/SCTID:100050",
        "/concept/SCTID:100020",
        "/concepts?q=Marked img src x onerror alert 1 amp disease",
    ]
    for path in ["/", "/runs", "/concepts", "/sparql", "/api", *with_markup]:
        assert page.goto(path).status == 200
        if path == "/":
            page.get_by_role("button", name="Try an example").click()
            expect(names(page).first).to_be_visible()
        assert (MARKUP in page.locator("main").inner_text()) == (path in with_markup), path
        assert page.locator("img[onerror], main b").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, path
        assert "research software, not a medical device" in page.locator("footer").inner_text()


def test_from_a_run_to_a_case_to_a_concept(page, run):
    page.goto("/runs")
    page.get_by_role("link", name=run.run_id).click()
    page.get_by_role("link", name="cough").click()
    expect(names(page)).to_have_text(list(run.table.query("case_id == 'cough'").label))
    expect(page.locator(".lists h3")).to_have_text(["ann", "ben", "cat"])
    page.locator(".picture a", has_text="Lung disease").click()
    expect(page.locator("h1")).to_have_text("Lung disease")
    expect(page.locator("section", has_text="Parents")).to_contain_text("Respiratory disease")
    expect(page.locator("section", has_text="Children")).to_contain_text("Pneumonia")
    expect(page.locator(".picture")).to_contain_text("SCTID:100000")


def test_the_editor(page, server):
    def run_query(text):
        page.locator(".CodeMirror").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(text)
        page.keyboard.press("ControlOrMeta+Enter")

    page.goto("/sparql")
    page.locator(".library a[href$='=descendants']").click()
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.get_by_role("alert")).to_have_text("Give ?concept a value.")
    page.get_by_label("?concept").fill("SCTID:100020")
    page.keyboard.press("Enter")
    expect(page.locator("#answer").get_by_role("link", name="SCTID:100022")).to_be_visible()

    run_query("SELECT ?name { d:100050 mdx:preferredSynonym ?name }")
    expect(page.locator("#answer td")).to_have_text([f"Marked {MARKUP} disease"])
    page.keyboard.press("Tab")
    expect(page.get_by_label("?concept")).to_be_focused()
    run_query("DESCRIBE d:100022")
    expect(page.locator("#answer pre")).to_contain_text("Pericarditis")
    run_query("DROP ALL")
    expect(page.get_by_role("alert")).to_contain_text("is an update")

    run_query(ENDLESS)
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#status")).to_have_text("Stopped.")
    wait_until(lambda: not is_being_read(server.store), most_s=20)
