"""Exporting what the site keeps, and importing it in another browser."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.homework import choose_before_the_script_arrives

EXAMPLE = Path(__file__).with_name("saved-work-format-1.json")
SAVED = json.loads(EXAMPLE.read_text("utf-8"))


def archive(entries=None, database=None, **changes):
    return {**SAVED, "entries": entries or {}, "database": database or {}, **changes}


def draft(source, passed=False, earlier=()):
    return {"format": 2, "source": source, "passed": passed, "earlier": [*earlier]}


def bring(page, contents):
    """Import a file, and return what the page says."""
    data = contents if isinstance(contents, bytes) else json.dumps(contents).encode()
    status = page.locator("#saved-work [role=status]")
    status.evaluate("(status) => status.replaceChildren()")
    file = {"name": "work.json", "mimeType": "application/json", "buffer": data}
    page.get_by_label("Import a file").set_input_files(file)
    expect(status).to_contain_text(".")
    return status.inner_text()


def exported(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Export my work").click()
    return json.loads(download.value.path().read_text("utf-8"))


@pytest.fixture
def page(new_page, site):
    page = new_page()
    page.goto(f"{site.url}saved-work.html")
    expect(page.locator(".holdings")).to_contain_text("no work yet")
    return page


def test_a_file_chosen_while_the_page_loads_is_imported(new_page, site):
    choose_before_the_script_arrives(page := new_page(), f"{site.url}saved-work.html", EXAMPLE)
    expect(page.locator(".holdings")).to_contain_text("1 photograph", timeout=30_000)


def test_format_1_opens_whole_and_importing_it_twice_adds_nothing(page):
    assert bring(page, b"\xef\xbb\xbf" + EXAMPLE.read_bytes()) == "Imported."
    expect(page.locator(".holdings")).to_contain_text("1 photograph")
    assert exported(page) == SAVED
    bring(page, SAVED)
    assert exported(page) == SAVED
    assert page.problems == []


def test_an_imported_answer_and_its_photograph_are_in_the_chapter(page, site):
    bring(page, SAVED)
    [name] = [key.split(":")[1] for key in SAVED["database"] if key.startswith("photograph:")]
    page.goto(f"{site.url}book/02-weak-law.html")
    exercise = page.locator(f"[data-exercise='{name}']")
    expect(exercise.get_by_role("textbox")).to_have_value(
        SAVED["entries"][f"answer:{name}"]["source"]
    )
    expect(exercise.locator(".photographs img")).to_have_js_property("naturalWidth", 8)


@pytest.mark.parametrize(
    ("here", "there", "joined"),
    [
        (draft("a", earlier="x"), draft("b", earlier="y"), draft("a", earlier="xby")),
        (draft("a"), draft("b", True), draft("b", True, "a")),
        (draft("a", True), draft("b", True), draft("a", True, "b")),
        ({"format": 2, "passed": False, "earlier": ["x"]}, draft("b"), draft("b", earlier="x")),
        ({"format": 1, "source": "a", "passed": True}, draft("b"), draft("a", True, "b")),
        ({"text": "up"}, {"text": "down"}, {"format": 2, "text": "up / down"}),
        ({"theme": "dark"}, {"theme": "light"}, {"format": 2, "theme": "dark"}),
    ],
)
def test_importing_loses_nothing_that_was_here(page, here, there, joined):
    bring(page, archive({"both": here, "only here": draft("mine")}))
    for _ in range(2):
        bring(page, archive({"both": there}))
        assert exported(page)["entries"] == {"both": joined, "only here": draft("mine")}


def test_a_file_that_is_refused_changes_nothing(page):
    sound = {"answer:a": draft("a")}
    for contents, cause in [
        (b"", "not a file that"),
        (EXAMPLE.read_bytes()[:300], "not a file that"),
        ({"cells": [], "nbformat": 4}, "not a file that"),
        (archive(sound, format=2), "newer release"),
        (archive({**sound, "answer:b": {"format": 3}}), "newer release"),
        (archive({**sound, "answer:b": draft(7)}), "damaged, at “answer:b”"),
        (archive(sound, {"homework:1": {"link": "javascript:1"}}), "damaged, at “homework:1”"),
        (archive(sound, {"photograph:a:1": {"data": "/a.jpg"}}), "damaged"),
    ]:
        assert cause in bring(page, contents)
    assert exported(page) == archive()


def test_full_storage_is_reported_and_keeps_the_old_text(page):
    bring(page, archive({"answer:a": draft("mine")}))
    assert "refused 1 item" in bring(page, archive({"answer:a": draft("x" * 6_000_000, True)}))
    assert exported(page)["entries"] == {"answer:a": draft("mine")}
