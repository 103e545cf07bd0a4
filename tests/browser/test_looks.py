"""The site as a file, on a phone and on paper."""

import io
import mimetypes
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from benchmarks.harness.served import serve

CHAPTER = "book/08-noise-floor.html"
PHONE = {"viewport": {"width": 375, "height": 800}, "has_touch": True, "is_mobile": True}
SIGN = "(box) => getComputedStyle(box, '::before').content.includes('Scroll')"


def test_opened_as_a_file_it_shows_still_figures_and_says_why(page, site):
    notice, still = page.get_by_text("opened as a file"), page.locator("[data-lab] img").first
    page.goto((site.folder / CHAPTER).as_uri())
    expect(notice).to_be_visible()
    expect(still).to_be_visible()
    page.goto(site.url + CHAPTER)
    expect(notice).to_be_hidden()
    expect(still).to_be_hidden()


def test_what_scrolls_on_a_phone_says_so(new_page, site):
    page = new_page(**PHONE)
    for name, selector in [("03-strong-law", ".table-frame"), ("map", ".argument-map")]:
        page.goto(f"{site.url}book/{name}.html")
        page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
        boxes = page.locator(selector).all()
        scrolls = [box.evaluate("(box) => box.scrollWidth > box.clientWidth + 1") for box in boxes]
        assert boxes and [box.evaluate(SIGN) for box in boxes] == scrolls
    assert any(scrolls)


COVERED = """controls => controls.filter((control) => {
  control.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const { x, y, width, height } = control.getClientRects()[0];
  return !control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}).map((control) => control.outerHTML)"""


@pytest.mark.parametrize("width", [375, 1280])
@pytest.mark.parametrize("name", ["index", "08-noise-floor"])
def test_nothing_lies_over_a_link_or_a_control(new_page, site, name, width):
    page = new_page(viewport={"width": width, "height": 900})
    page.goto(f"{site.url}book/{name}.html")
    controls = page.locator("#main :is(a[href], button, input, select, summary):visible")
    assert controls.count() > 20
    assert controls.evaluate_all(COVERED) == []


def test_a_phone_need_not_zoom_in_on_the_editor(new_page, site):
    page = new_page(**PHONE)
    page.goto(site.url + CHAPTER)
    page.locator(".answer.coded .edit").first.click()
    expect(page.locator(".cm-content").first).to_have_css("font-size", "16px")


def test_a_formula_in_a_wide_caption_stays_in_its_line(page, site):
    page.goto(site.url + CHAPTER)
    formula = page.locator(".sgdlln-caption .math.inline").first
    formula.evaluate("(math) => math.closest('p').replaceChildren(math)")
    formula.evaluate("(math) => (math.parentElement.style.textAlign = 'right')")
    page.locator(".sgdlln-caption:has(.math) summary").first.click()
    page.wait_for_timeout(200)
    column = page.locator("main").bounding_box()
    assert formula.bounding_box()["x"] > column["x"] + column["width"]
    expect(formula).to_have_css("display", "inline")


def test_print_has_what_was_folded_and_keeps_theorems_whole(page, site):
    def plant(selector, word):
        add = "(all, word) => all.map((box, i) => box.append(` ${word}${i}x `))"
        count = len(page.locator(selector).evaluate_all(add, word))
        return [f"{word}{i}x" for i in range(count)]

    page.goto(site.url + CHAPTER)
    folded = plant("details.dropdown > .contents, .sgdlln-caption", "Unseen")
    starts, ends = plant(".proof > .admonition-title", "Head"), plant(".proof", "End")
    sheets = [sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages]
    sheets = ["".join(sheet.split()) for sheet in sheets]
    assert folded and starts
    assert [word for word in folded if word not in "".join(sheets)] == []
    for start, end in zip(starts, ends, strict=True):
        assert any(start in sheet and end in sheet for sheet in sheets), start
    expect(page.locator("details.dropdown[open]")).to_have_count(0)


def test_scripts_are_served_as_scripts_whatever_the_system_says(tmp_path, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    (tmp_path / "site.js").touch()
    with serve(tmp_path) as site, urlopen(f"{site.url}site.js") as response:
        assert response.headers["Content-Type"] == "text/javascript"
