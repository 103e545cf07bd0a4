"""How labs behave: links, lateness, failures, play, hover, keyboard and touch."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness.lab_driver import PAGE_OF, LabDriver
from benchmarks.harness.lab_settings import alternatives
from sgdlln.labs import load
from sgdlln.labs.text import typeset

NAME = "running_means"
MAIN, OTHER = load(NAME).controls[:2]
# Values that the build has not computed, so that they need Python.
FIRST, SECOND = [
    value
    for value in OTHER.values
    if value != OTHER.default and {OTHER.name: value} not in load(NAME).presets.values()
][:2]

HOLD_REQUESTS = """
const post = Worker.prototype.postMessage;
window.held = [];
window.answers = 0;
Worker.prototype.postMessage = function (...message) {
  this.onmessage = ({ data }) => (window.answers += "id" in data);
  held.push(() => post.apply(this, message));
};
window.release = () => held.shift()();
"""


@pytest.fixture
def open_lab(site):
    def go(page, query=""):
        page.goto(site.url + PAGE_OF[NAME] + query)
        return LabDriver(page, NAME)

    return go


def test_presets_and_the_main_slider_need_neither_python_nor_the_still_figure(page, open_lab):
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    driver = open_lab(page)
    for value in MAIN.values:
        driver.move(MAIN, value)
        assert driver.shows(**{MAIN.name: value})
    for text, preset in driver.lab.presets.items():
        driver.press(text)
        assert driver.shows(**preset)
    assert [url for url in requests if re.search(r"_static/python/|/labs/.*png", url)] == []


def test_a_late_result_never_replaces_a_newer_one(page, open_lab):
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.add_init_script(HOLD_REQUESTS)
    driver = open_lab(page)
    default = driver.drawing()
    driver.move(OTHER, FIRST)
    expect(driver.root).to_have_attribute("data-state", "busy")
    expect(driver.root.locator(".sgdlln-view")).to_have_css("opacity", "0.4")
    expect(driver.root.get_by_role("progressbar")).to_be_visible()
    driver.press("Reset")
    page.evaluate("release()")
    page.wait_for_function("answers === 1")
    assert driver.drawing() == default

    driver.move(OTHER, SECOND)
    driver.press("Redraw")
    page.evaluate("release()")
    page.wait_for_function("answers === 2")
    expect(driver.root).to_have_attribute("data-state", "busy")
    page.evaluate("release()")
    assert driver.shows(seed=1, **{OTHER.name: SECOND})
    assert not [url for url in requests if "sympy" in url]


def test_the_next_notch_is_computed_ahead_and_only_once(page, open_lab):
    page.add_init_script(HOLD_REQUESTS)
    driver = open_lab(page)
    driver.drawing()
    driver.press("Redraw")
    page.evaluate("release()")
    driver.drawing()
    onward = MAIN.values[list(MAIN.values).index(MAIN.default) :][1:4]

    def answer():
        count = page.evaluate("() => (release(), answers)")
        page.wait_for_function(f"answers === {count + 1}")

    assert page.evaluate("held.length") == 0
    driver.move(MAIN, onward[0])
    answer()
    assert driver.shows(seed=1, **{MAIN.name: onward[0]})
    answer()
    driver.move(MAIN, onward[1])
    assert driver.shows(seed=1, **{MAIN.name: onward[1]})
    # The reader now arrives while the frame is still being computed.
    driver.move(MAIN, onward[2])
    expect(driver.root).to_have_attribute("data-state", "busy")
    assert page.evaluate("held.length") == 1
    answer()
    assert driver.shows(seed=1, **{MAIN.name: onward[2]})


def test_a_copied_link_restores_the_experiment(new_page, open_lab):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    driver = open_lab(page)
    driver.move(OTHER, FIRST)
    driver.press("Redraw")
    driver.press("Copy link")
    expect(driver.news).to_contain_text("Copied")
    visitor = new_page()
    visitor.goto(page.evaluate("navigator.clipboard.readText()"))
    expect(visitor.locator(f'[data-lab="{NAME}"]').first).to_be_in_viewport()
    assert LabDriver(visitor, NAME).drawing() == driver.drawing()


@pytest.mark.parametrize(
    "setting",
    [
        f"{MAIN.name}=1e9",
        f"{MAIN.name}=",
        f"{MAIN.name}=<b id=injected>1</b>",
        "seed=-1",
        "seed=1000000",
        "seed=1+1",
        "__proto__=1",
    ],
)
def test_a_bad_link_is_refused_whole(page, open_lab, setting):
    driver = open_lab(page, f"?{NAME}.{OTHER.name}={FIRST}&{NAME}.{setting}")
    assert driver.shows()
    expect(driver.input(OTHER)).to_have_value(str(list(OTHER.values).index(OTHER.default)))
    expect(driver.notice).to_contain_text("ignored")
    assert page.locator("#injected").count() == 0 and page.problems == []


@pytest.mark.parametrize("missing", ["worker-*", "*/*.wasm", "*/python_stdlib.zip", "numpy-*"])
def test_without_python_the_still_figure_says_why(page, open_lab, missing):
    page.context.route(f"**/_static/python/{missing}", lambda route: route.fulfill(status=404))
    driver = open_lab(page)
    driver.move(OTHER, FIRST)
    expect(driver.root).to_have_attribute("data-state", "error")
    expect(driver.notice).to_contain_text("Python, which could not start")
    expect(driver.still).to_be_visible()
    expect(driver.still).not_to_have_js_property("naturalWidth", 0)
    driver.press("Copy link")
    expect(driver.news).to_contain_text("link")
    expect(driver.notice).to_contain_text("Python, which could not start")
    driver.press("Reset")
    assert driver.shows()
    expect(driver.still).to_be_hidden()


def test_a_lab_recovers_when_the_network_does(page, open_lab):
    page.context.route("**/_static/{labs/*.json,python/numpy-*}", lambda route: route.abort())
    driver = open_lab(page)
    expect(driver.notice).to_contain_text("data could not be loaded")
    page.context.unroute_all()
    driver.press("Try again")
    assert driver.shows()
    driver.move(OTHER, FIRST)
    assert driver.shows(**{OTHER.name: FIRST})


def test_without_javascript_the_still_figure_says_why(new_page, open_lab):
    driver = open_lab(new_page(java_script_enabled=False))
    expect(driver.still).to_be_visible()
    assert driver.still.get_attribute("alt") == typeset(driver.lab().summary)
    assert "needs JavaScript" in driver.root.inner_text()


def test_play_grows_the_lines_to_the_whole_picture(page, open_lab):
    page.clock.install()
    driver = open_lab(page)
    whole = driver.drawing()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    driver.press("Play")
    page.clock.run_for(500)
    early = driver.drawing()
    page.clock.run_for(500)
    assert len(early) < len(driver.drawing()) < len(whole)
    page.clock.fast_forward(10_000)
    assert driver.drawing() == whole
    expect(driver.root.get_by_role("button", name="Play")).to_be_visible()


def test_reduced_motion_steps_in_place_of_playing(new_page, open_lab):
    driver = open_lab(new_page(reduced_motion="reduce"))
    whole, sizes = driver.drawing(), []
    for _ in range(8):
        driver.press("Step")
        sizes.append(len(driver.drawing()))
    assert sizes == sorted(set(sizes)) and driver.drawing() == whole


def test_hovering_shows_a_value_of_the_line(page, open_lab):
    driver = open_lab(page)
    driver.drawing()
    driver.root.locator(".sgdlln-svg").last.hover()
    x = float(driver.root.locator(".sgdlln-tip-title").inner_text().rpartition("=")[2])
    shown = [float(y) for y in driver.root.locator(".sgdlln-tip .sgdlln-number").all_inner_texts()]
    lines = [mark for mark in driver.lab().panels[-1].marks if type(mark).__name__ == "Line"]
    assert shown[0] == pytest.approx(lines[0].y[list(lines[0].x).index(x)], abs=1e-3)


def test_the_keyboard_moves_a_slider(page, open_lab):
    driver = open_lab(page)
    driver.input(MAIN).press("End")
    assert driver.shows(**{MAIN.name: MAIN.values[-1]})
    expect(driver.input(MAIN)).to_have_attribute("aria-valuetext", f"{MAIN.values[-1]:g}")


def test_touch_moves_a_slider_and_shows_values_on_a_phone(new_page, open_lab):
    page = new_page(has_touch=True, is_mobile=True, viewport={"width": 375, "height": 700})
    driver = open_lab(page)
    driver.input(MAIN).tap(position={"x": 2, "y": 15})
    assert driver.shows(**{MAIN.name: alternatives(MAIN)[0]})
    driver.root.locator(".sgdlln-svg").last.tap()
    expect(driver.root.locator(".sgdlln-tip")).to_be_in_viewport(ratio=1)


def test_a_figure_is_redrawn_in_the_colours_of_the_theme(new_page, site):
    path = next(
        p for p in site.pages if 'class="sgdlln-figure"' in (site.folder / p).read_text("utf-8")
    )
    colours = set()
    for scheme in ("light", "dark"):
        page = new_page(color_scheme=scheme)
        page.goto(site.url + path)
        figure = page.locator(".sgdlln-figure:visible").first
        figure.scroll_into_view_if_needed()
        colours.add(figure.locator("text").first.evaluate("text => getComputedStyle(text).fill"))
        expect(figure.locator("img")).to_be_hidden()
    assert len(colours) == 2
