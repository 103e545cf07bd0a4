"""The chapters' slides, and labs that fill the screen."""

import io

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from benchmarks.harness.built import CHAPTERS
from tests.browser.deck import SCREEN, faults, number_of, open_deck, turn_to

CHAPTER = "02-weak-law"
# Every paragraph, formula and row, apart from the titles and headings that are repeated.
CONTENTS = """(html) => {
  const deck = html ? new DOMParser().parseFromString(html, "text/html") : document;
  const parts = deck.querySelectorAll(".step :is(p, .math.display, pre, td, .reason)");
  return [...parts].filter((p) => !p.closest(".sgdlln-stage, th")).map((p) => p.textContent);
}"""


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_slide_fits_and_can_be_read_and_dividing_them_loses_nothing(page, site, chapter):
    open_deck(page, site, chapter)
    built = (site.folder / "slides" / f"{chapter}.html").read_text(encoding="utf-8")
    assert page.evaluate(CONTENTS, None) == page.evaluate(CONTENTS, built)
    found = {}
    for number in range(page.locator(".slides > section").count()):
        turn_to(page, number)
        found[number] = faults(page)
    assert {number: each for number, each in found.items() if each} == {}
    assert page.problems == []


@pytest.mark.parametrize(
    ("style", "fault"),
    [("height: 500px", "sticks out"), ("width: 900px", "sticks out"), ("font-size: 16px", "px:")],
)
def test_planted_faults_are_found(page, site, style, fault):
    slide = open_deck(page, site, CHAPTER)
    turn_to(page, 1)
    slide.locator(".step > p").first.evaluate("(part, style) => (part.style = style)", style)
    assert fault in " ".join(faults(page))


def test_a_long_list_and_a_long_table_go_on_with_their_numbers_and_headings(page, site):
    items = "".join(f'<li value="{number}">Item</li>' for number in range(1, 41))
    table = f"<table><thead><tr><th>Name</thead><tbody>{'<tr><td>Row' * 30}</table>"
    added = "".join(
        f'<div class="passage"><div class="step">{block}</div></div>'
        for block in (f"<ol>{items}</ol>", table)
    )
    built = (site.folder / "slides" / f"{CHAPTER}.html").read_text(encoding="utf-8")
    longer = built.replace('<div class="body">', f'<div class="body">{added}', 1)
    page.route("**/slides/*.html", lambda route: route.fulfill(body=longer))
    slide = open_deck(page, site, CHAPTER)
    turn_to(page, number_of(page, 'li[value="40"]'))
    assert 1 < slide.locator("li").count() < 20 and faults(page) == []
    tables = page.locator("table:has-text('Row')")
    assert tables.count() == tables.locator("th").count() > 1
    assert tables.locator("td").count() == 30


@pytest.mark.parametrize("box", [".check", ".argument:has(.step + .step)"])
def test_answers_and_the_steps_of_a_proof_wait_for_a_key(page, site, box):
    slide = open_deck(page, site, CHAPTER)
    page.evaluate("(number) => (location.hash = `#/${number}`)", number_of(page, box))
    last = slide.locator(f"{box} > .step").last
    expect(last).to_be_attached()
    for _ in range(slide.locator(".fragment").count()):
        expect(last).to_be_hidden()
        page.keyboard.press("ArrowRight")
    expect(last).to_be_visible()
    assert "fragment" in last.get_attribute("class")


def test_a_lab_keeps_the_arrow_keys_but_not_the_clicker(page, site):
    slide = open_deck(page, site, CHAPTER)
    turn_to(page, number_of(page, "[data-lab]"))
    summary = slide.locator(".sgdlln-summary")
    before = summary.text_content()
    slide.get_by_role("slider").first.press("ArrowRight")
    expect(summary).not_to_have_text(before)
    page.keyboard.press("PageDown")
    expect(slide).to_contain_text("What to notice")


def test_the_speakers_window_has_the_notes(page, site):
    open_deck(page, site, CHAPTER)
    turn_to(page, 1)
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    expect(opened.value.locator(".speaker-controls-notes")).to_contain_text("Minutes 0 to")
    projected = opened.value.frame_locator("#current-slide iframe").locator(".present > footer")
    expect(projected).to_have_attribute("data-number", "1")


def test_printing_gives_a_page_for_each_slide_with_nothing_held_back(page, site):
    open_deck(page, site, CHAPTER)
    pages = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert len(pages) == page.locator(".slides > section").count()
    assert pages[number_of(page, "[data-lab]")].images
    word = max(page.locator(".check > .step").first.text_content().split(), key=_plain_length)
    assert word in pages[number_of(page, ".check")].extract_text()
    assert "Minutes 0" not in pages[1].extract_text()


def _plain_length(word):
    return len(word) * word.isalpha()


def test_a_chapter_links_to_its_slides_and_does_not_load_them(page, site):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{site.url}book/{CHAPTER}.html")
    assert [url for url in requested if "slides" in url] == []
    page.locator(".launch").get_by_role("link", name="Slides").click()
    expect(page.locator("section.present h1")).to_contain_text("The weak law")


def test_slides_opened_as_a_file_say_what_to_do(page, site):
    page.goto((site.folder / "slides" / f"{CHAPTER}.html").as_uri(), wait_until="commit")
    expect(page.get_by_text("make serve")).to_be_visible()


@pytest.mark.parametrize("folder", ["book", "slides"])
def test_a_lab_fills_the_screen_and_returns_to_its_place(new_page, site, folder):
    page = new_page(viewport=SCREEN)
    if folder == "slides":
        open_deck(page, site, CHAPTER)
        turn_to(page, number_of(page, "[data-lab]"))
    else:
        page.goto(f"{site.url}book/{CHAPTER}.html")
    lab = page.locator("[data-lab]").first
    lab.scroll_into_view_if_needed()
    expect(lab).to_have_attribute("data-state", "ready")
    width = lab.bounding_box()["width"]

    lab.get_by_role("button", name="Full screen").click()
    dialog = page.get_by_role("dialog")
    assert dialog.bounding_box() == pytest.approx({"x": 0, "y": 0, **SCREEN}, abs=1)
    assert page.evaluate("document.fullscreenElement !== null")
    expect(page.locator("html")).to_have_css("overflow-y", "hidden")
    for part in (".sgdlln-controls", ".sgdlln-svg", ".sgdlln-summary"):
        expect(dialog.locator(part).last).to_be_in_viewport(ratio=0.999)
    preset = dialog.locator(".sgdlln-presets button").last
    preset.click()

    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)
    if folder != "slides":
        expect(page.locator("html")).to_have_css("overflow-y", "visible")
    expect(lab.get_by_role("button", name="Full screen")).to_be_focused()
    expect(lab.locator(".sgdlln-presets button").last).to_have_attribute("aria-pressed", "true")
    expect(lab.locator(".sgdlln-svg").first).to_be_in_viewport()
    assert lab.bounding_box()["width"] == pytest.approx(width)
    assert page.problems == []
