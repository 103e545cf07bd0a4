"""An assignment from its link to a notebook that the grader takes."""

import base64
import io
import json
import zlib
from pathlib import Path

import nbformat
import pytest
from PIL import Image
from playwright.sync_api import expect

from sgdlln_teach.assignments.browser import FILE, LINK
from sgdlln_teach.assignments.folder import assign
from sgdlln_teach.assignments.record import Assignment
from sgdlln_teach.exercises import answer_text, discussion_id, load_bank
from tests.browser.code_runner import run, write
from tests.browser.homework import (
    add_photograph,
    choose_before_the_script_arrives,
    download,
    open_file,
    sign_in,
)
from tests.grading.classroom import HERE, Classroom, read

ROSTER = "id,name\n00417,Adá Lovelace\n418,Alan Turing\n419,Emmy Noether\n"
PROOF = r"Since $x^2 \ge 0$ for <b>all</b> x, \[ \E X^2 \ge 0. \]"
BANK = load_bank(chapter=1)
SET = [exercise for exercise in BANK.values() if not exercise.practice]
CODED = next(exercise for exercise in SET if not exercise.written)


@pytest.fixture(scope="module")
def assignment(tmp_path_factory, sample_site):
    """Three private problems, the first with own numbers, and one from the book."""
    folder = tmp_path_factory.mktemp("homework")
    (folder / "roster.csv").write_text(ROSTER, encoding="utf-8")
    options = {
        "roster": folder / "roster.csv",
        "private": HERE / "private",
        "site": sample_site.url,
    }
    assign([CODED.id], folder / "set", title="Week <1>", **options)
    return folder / "set"


def problem(page, name):
    return page.locator(f'.exercise[data-exercise^="{name}:"]')


def test_the_link_holds_no_solutions_names_or_private_checks(assignment):
    packed = (assignment / LINK).read_text().strip().partition("=")[2]
    text = zlib.decompress(base64.urlsafe_b64decode(packed + "==")).decode()
    assert packed in (assignment / FILE).read_text(encoding="utf-8")
    for secret in ["Lovelace", "lovelace", "turing", CODED.solution_code, CODED.solution]:
        assert json.dumps(secret)[1:-1] not in text
    keys = [version["key"] for versions in json.loads(text)["problems"] for version in versions]
    assert {json.loads(key)["id"] for key in keys if key} == {CODED.id}


def test_from_the_link_to_the_marks(page, new_page, sample_site, assignment, tmp_path):
    page.goto((assignment / LINK).read_text().strip())
    expect(page.get_by_role("heading", level=1)).to_have_text("Week <1>")
    sign_in(page, "420")
    expect(page.get_by_role("alert")).to_contain_text("not on the class list")
    sign_in(page, "LOVELACE, ada")

    [own] = [task for task in Assignment.load(assignment).tasks("417") if task.id == "divide"]
    solutions = nbformat.read(next(assignment.glob("solution/ada-*")), 4)
    source = next(c.source for c in solutions.cells if "answer: divide" in c.source).partition(
        "\n"
    )[2]
    expect(problem(page, "divide").locator(".cm-line")).to_have_text(own.starter.splitlines())
    answer = problem(page, "divide").locator(".answer")
    expect(run(answer, f"{source}\nprint(divide(0))")).to_have_text("0.0")
    expect(answer.locator(".verdict")).to_have_count(0)
    answer = problem(page, CODED.id).locator(".answer.coded")
    run(answer, CODED.solution_code)
    expect(answer.locator(".verdict strong")).to_have_text("Correct.")

    proof = problem(page, "proof")
    proof.get_by_role("textbox").fill(PROOF)
    expect(proof.locator(".preview .katex")).to_have_count(2)
    expect(proof.locator(".preview")).to_contain_text("<b>all</b>")
    add_photograph(proof)
    expect(proof.get_by_role("img")).to_be_visible()

    # Another day, without the link.
    page.goto(f"{sample_site.url}homework.html")
    page.get_by_role("link", name="Week <1>").click()
    expect(proof.get_by_role("textbox")).to_have_value(PROOF)
    room = Classroom(assignment, tmp_path)
    path = download(page, room.submissions)
    expect(page.locator(".hand-in")).to_contain_text("still unanswered in")
    assert page.problems == []

    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    [attached] = next(cell.attachments for cell in notebook.cells if "attachments" in cell).values()
    assert Image.open(io.BytesIO(base64.b64decode(attached["image/jpeg"]))).size == (2000, 1000)
    marks = room.grade()["Adá Lovelace"]
    assert float(marks["auto_score"]) == own.points + CODED.points, marks
    [row] = [row for row in read(room.sheet) if row["student"] == "Adá Lovelace"]
    assert PROOF in row["answer"]

    # Another computer, with only the download.
    elsewhere = new_page()
    open_file(elsewhere, sample_site, path)
    expect(problem(elsewhere, "proof").get_by_role("textbox")).to_have_value(PROOF)
    expect(problem(elsewhere, "proof").get_by_role("img")).to_have_count(1)
    assert nbformat.read(download(elsewhere, tmp_path), 4) == notebook


def test_a_chapters_work_is_downloaded_and_graded(page, sample_site, tmp_path):
    assign([exercise.id for exercise in SET], tmp_path / "set")
    page.goto(f"{sample_site.url}book/01-first.html")
    write(page.locator(f"#ex-{CODED.id} .answer.coded"), CODED.solution_code)
    for box in page.locator("h3 ~ .exercise textarea").all():
        box.fill(PROOF)
    room = Classroom(tmp_path / "set", tmp_path)
    notebook = nbformat.read(download(page, room.submissions), 4)
    nbformat.validate(notebook)
    boxes = sum(exercise.written or bool(exercise.discussion) for exercise in SET)
    assert sum(PROOF in cell.source for cell in notebook.cells) == boxes
    [marks] = room.grade().values()
    assert float(marks["auto_score"]) == CODED.points, marks


def test_a_discussion_question_has_its_own_answer(page, sample_site, tmp_path):
    exercise = next(exercise for exercise in load_bank().values() if exercise.discussion)
    assign([exercise.id], tmp_path / "set", site=sample_site.url)
    page.goto((tmp_path / "set" / LINK).read_text().strip())
    page.get_by_role("textbox", name="discussion question").fill(PROOF)
    cells = nbformat.read(download(page, tmp_path), 4).cells
    [source] = [cell.source for cell in cells if PROOF in cell.source]
    assert (discussion_id(source), answer_text(source)) == (exercise.id, PROOF)


def test_format_1_still_opens_with_its_saved_work(page, sample_site):
    saved = json.loads(Path(__file__).with_name("homework-format-1.json").read_text("utf-8"))
    page.goto(f"{sample_site.url}homework.html")
    page.evaluate(
        """async ({ local, indexed }) => {
          for (const name in local) localStorage[name] = JSON.stringify(local[name]);
          const done = (asked) => new Promise((ok) => (asked.onsuccess = () => ok(asked.result)));
          const opening = indexedDB.open("keyval-store");
          opening.onupgradeneeded = () => opening.result.createObjectStore("keyval");
          const database = await done(opening);
          const store = database.transaction("keyval", "readwrite").objectStore("keyval");
          for (const name in indexed) await done(store.put(indexed[name], name));
        }""",
        saved,
    )
    page.reload()
    page.get_by_role("link", name="Week 1").click()
    expect(problem(page, "proof").get_by_role("textbox")).to_have_value("Squares: $x^2$.")
    expect(problem(page, "proof").get_by_role("img")).to_be_visible()
    expect(page.locator(".signed-in")).to_contain_text("417")
    assert page.problems == []


def test_the_file_works_without_a_sites_address(page, sample_site, tmp_path):
    assign([], tmp_path / "set", private=HERE / "private")
    assert not (tmp_path / "set" / LINK).exists()
    open_file(page, sample_site, tmp_path / "set" / FILE)
    expect(page.locator(".exercise")).to_have_count(3)


def test_a_file_chosen_while_the_page_loads_is_opened(page, sample_site, assignment):
    choose_before_the_script_arrives(page, f"{sample_site.url}homework.html", assignment / FILE)
    expect(page.get_by_label("Your student number")).to_be_visible(timeout=30_000)


def test_wrong_files_and_cut_links_are_explained(page, sample_site, assignment):
    open_file(page, sample_site, next(assignment.glob("student/*")))
    expect(page.get_by_role("alert")).to_contain_text("not an assignment")
    page.goto((assignment / LINK).read_text()[:-200])
    expect(page.get_by_role("alert")).to_contain_text("cut short")


def test_returned_feedback_is_shown_and_cannot_run_anything(page, sample_site, tmp_path):
    Image.new("RGB", (8, 8)).save(data := io.BytesIO(), "PNG")
    source = '**3 of 4** $x^2$ ![Your picture](attachment:a.png) <img src="x:" onerror="ran = 1">'
    cell = nbformat.v4.new_markdown_cell(source + "<script>ran = 1</script>")
    cell.attachments = {"a.png": {"image/png": base64.b64encode(data.getvalue()).decode()}}
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"sgdlln": {"feedback": True}})
    nbformat.write(notebook, tmp_path / "returned.ipynb")
    open_file(page, sample_site, tmp_path / "returned.ipynb")
    expect(page.locator("#homework .katex")).to_be_visible()
    expect(page.get_by_alt_text("Your picture")).to_have_js_property("naturalWidth", 8)
    expect(page.locator("#homework").locator("script, [onerror]")).to_have_count(0)
