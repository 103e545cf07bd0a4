"""Finding one's way: the contents, routes, the theme, Back, and a wrong address."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness.built import CHAPTERS
from sgdlln_teach.exercises import load_bank
from tests.browser.code_runner import run

PHONE = {"width": 375, "height": 800}
BACKGROUND = "getComputedStyle(document.body).backgroundColor"


def test_theme_follows_the_system_until_the_reader_chooses(new_page, site):
    page = new_page(color_scheme="dark")
    page.goto(f"{site.url}book/bibliography.html")
    dark = page.evaluate(BACKGROUND)
    page.get_by_role("button", name="Dark theme").click()
    light = page.evaluate(BACKGROUND)
    page.reload()
    assert page.evaluate(BACKGROUND) == light != dark


def test_a_phone_without_javascript_has_contents_formulas_and_dropdowns(new_page, site):
    page = new_page(java_script_enabled=False, viewport=PHONE)
    page.goto(f"{site.url}book/bibliography.html")
    link = page.locator(f"#contents a[href='{CHAPTERS[1]}.html']")
    expect(link).to_be_hidden()
    page.get_by_role("button", name="Contents").click()
    link.click()
    expect(page.locator("main .equation .katex-html").first).to_be_visible()
    solution = page.locator("details.solution").first
    solution.locator("summary").click()
    expect(solution.locator(".contents")).to_be_visible()
    expect(page.get_by_role("button", name="Run", exact=True)).to_have_count(0)


def test_resting_on_a_reference_shows_what_it_leads_to(page, sample_site):
    page.goto(f"{sample_site.url}book/index.html")
    preview = page.get_by_role("tooltip")
    page.get_by_role("link", name="Theorem 2.2").hover()
    expect(preview).to_contain_text("Theorem 2.2 (Markov)")
    page.keyboard.press("Escape")
    expect(preview).to_be_hidden()
    page.get_by_role("link", name="(2.1)").hover()
    expect(preview.locator("> .equation")).to_contain_text("(2.1)")
    assert page.problems == []


def test_the_drawer_opens_at_the_current_chapter(new_page, site):
    page = new_page(viewport=PHONE)
    page.goto(f"{site.url}book/{CHAPTERS[-1]}.html")
    page.get_by_role("button", name="Contents").click()
    expect(page.locator("#contents a[aria-current]")).to_be_in_viewport(ratio=1)


def test_the_contents_count_what_is_solved(page, sample_site):
    page.goto(f"{sample_site.url}book/01-first.html")
    tally = page.locator("#contents .tally")
    expect(tally).to_be_hidden()
    total = page.locator(".answer[data-check]").count()
    exercise = load_bank(chapter=1)["gradient-budget"]
    run(page.locator(f"[data-exercise={exercise.id}] .answer.coded"), exercise.solution_code)
    expect(tally).to_have_text(f"1/{total}")
    page.goto(f"{sample_site.url}book/02-second.html")
    expect(tally).to_have_text(f"1/{total}")


def test_a_route_is_followed_to_its_end_resumed_and_left(page, site):
    page.goto(f"{site.url}book/index.html")
    route, bar = page.locator("#in-two-hours"), page.get_by_role("navigation", name="Your route")
    route.get_by_role("link", name="Start this route").click()
    for stop, chapter in enumerate(["01", "02", "07", "08", "09"], 1):
        expect(bar).to_contain_text(f"In two hours, {stop} of 5")
        expect(bar).to_be_in_viewport()
        assert f"/book/{chapter}-" in page.url and "route=" not in page.url
        if chapter == "07":
            expect(page.locator("#sec-not-enough ~ :is(h2, h3)")).to_be_in_viewport()
        bar.get_by_role("link").click()
    expect(route.locator(".start")).to_have_attribute("href", re.compile("/09-"))

    page.goto(f"{site.url}book/glossary.html")
    bar.get_by_role("link", name="Return to").click()
    expect(bar).to_contain_text("5 of 5")
    expect(page.locator("a[rel=next]")).to_be_hidden()
    bar.get_by_role("button", name="Leave the route").click()
    expect(page.locator("a[rel=next]")).to_be_visible()
    page.goto(f"{site.url}book/index.html")
    expect(route.locator(".start")).to_have_text("Start this route")
    expect(page.locator("#in-a-term li")).to_have_count(len(CHAPTERS))


def test_a_wrong_address_at_any_depth_offers_the_way_home(page, site):
    assert page.goto(f"{site.url}book/no/such/page.html").status == 404
    expect(page.locator("h1")).to_have_text("Page not found")
    assert page.get_by_role("link").get_attribute("href").startswith(("/", "http"))


@pytest.mark.parametrize("way_back", ["reload", "another page", "the same page"])
def test_the_place_is_kept_though_labs_grow(page, site, way_back):
    page.goto(f"{site.url}book/08-noise-floor.html")
    lab, bottom = page.locator("[data-lab]").last, "(lab) => lab.getBoundingClientRect().bottom"
    lab.scroll_into_view_if_needed()
    expect(lab).to_have_attribute("data-state", "ready")
    page.evaluate("(by) => scrollBy(0, by)", lab.evaluate(bottom) - 100)
    page.wait_for_timeout(500)
    place = lab.evaluate(bottom)

    if way_back == "reload":
        page.reload()
    elif way_back == "another page":
        page.goto(f"{site.url}book/glossary.html")
        page.go_back()
    else:
        first = page.locator("[data-lab]").first
        page.evaluate("(id) => (location.hash = id)", first.get_attribute("id"))
        expect(first).to_have_attribute("data-state", "ready")
        page.go_back()
    expect(lab).to_have_attribute("data-state", "ready")
    page.wait_for_timeout(500)
    assert lab.evaluate(bottom) == pytest.approx(place, abs=3)
