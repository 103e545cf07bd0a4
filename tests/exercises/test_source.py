"""The file format, on the example that the guide shows."""

import re
from itertools import islice
from pathlib import Path

import pytest

from sgdlln_teach.exercises import answer_id, answer_text, discussion_id, is_check_cell, load_bank
from sgdlln_teach.exercises.audit import faults
from sgdlln_teach.exercises.markers import WRITTEN_STARTER, answer_cell, check_cell
from sgdlln_teach.notebooks import cells
from tests.exercises.sampling import versions

GUIDE = (Path(__file__).parents[2] / "docs/adding-an-exercise.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"````markdown\n(.*?)````", GUIDE, re.DOTALL)[1]


def load(folder, text, name="averaging.md"):
    (folder / name).write_bytes(text.encode())
    return load_bank(folder)["averaging"]


def test_example_of_the_guide_is_sound(tmp_path):
    every = versions(load(tmp_path, EXAMPLE))
    assert sorted(version.numbers["k"] for version in every) == [4, 9, 25]
    assert "mean of $4n$" in every[0].prompt
    assert "by $81n^2$" in every[0].with_numbers({"k": 9}).solution
    assert [fault for version in every for fault in faults(version, version.key())] == []


def test_file_saved_on_windows_reads_the_same(tmp_path):
    clean = load(tmp_path, EXAMPLE)
    assert load(tmp_path, "\ufeff" + EXAMPLE.replace("\n", "\r\n")) == clean


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("## Solution", "## Answer", "unknown section '## Answer'"),
        ('"symbolic"', '"essay"', "kind must be one of"),
        ("points = 2", "point = 2", "unknown setting 'point'"),
        ("points = 2", "points = -1", "points must be"),
        ("points = 2", "points 2", "line 4"),
        ("[4, 9, 25]", "4", "numbers must give"),
        ("points = 2", "avoid = { k = 9 }", "avoid must list"),
        ("points = 2", "avoid = [{ k = 8 }]", "k = 8, which is not among"),
        ("points = 2", "avoid = [{ n = 9 }]", "n = 9, which is not among"),
        ("points = 2", "avoid = [{ k = 4 }]", "which the book uses"),
        ("points = 2", "avoid = [{}]", "which the book uses"),
        ("<<k>>n$ of", "<<m>>n$ of", "cannot fill in <<m>>"),
        ("# Averaging helps\n", "", "'# Title'"),
        ('"symbolic"', '"written"', "Rubric"),
        ("variance = ...", "variance = (", "Starter' is not valid Python on its line 4"),
    ],
)
def test_faulty_file_is_named_with_its_fault(tmp_path, old, new, words):
    with pytest.raises(ValueError, match=rf"averaging\.md.*{words}"):
        load(tmp_path, EXAMPLE.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"variance", sigma**2', '"variance", sigma**3', "the solution fails"),
        ("variance = sigma**2 / n\n", "variance = sigma**2 / n / 4\n", "wrong answer 2 passes"),
        ("variance = ...", "variance = sigma**2 / n / 4", "the starter earns marks"),
        ("feedback: standard", "feedback: mean", "other feedback"),
        ("variance = sigma**2 / n\n", "variance = tau\n", "by accident"),
    ],
)
def test_audit_finds_a_faulty_check(tmp_path, old, new, words):
    exercise = load(tmp_path, EXAMPLE.replace(old, new))
    assert words in " ".join(faults(exercise, exercise.key()))


def test_numbers_do_not_repeat_until_they_must():
    exercise = load_bank(chapter=1)["constant-step-error"]
    dealt = [tuple(version.numbers.values()) for version in islice(exercise.variants("x"), 88)]
    assert len(set(dealt[:87])) == len(set(dealt)) == 6 * 5 * 3 - len(exercise.avoid)


def test_avoided_numbers_move_nobody_else_and_can_still_be_checked(tmp_path):
    plain = load(tmp_path, EXAMPLE)
    avoiding = load(tmp_path, EXAMPLE.replace("points = 2", "avoid = [{ k = 9 }]"))
    dealt = [[next(x.variants(str(n))).numbers["k"] for x in (plain, avoiding)] for n in range(40)]
    assert {tuple(pair) for pair in dealt} == {(4, 4), (25, 25), (9, 4), (9, 25)}
    issued = avoiding.with_numbers({"k": 9})
    assert list(faults(issued, issued.key())) == []


@pytest.mark.parametrize("written", [False, True])
def test_marker_survives_editing(written):
    source = answer_cell("a-1", "x = 1", written)
    for edited in (source, "import math\n" + source, "  " + source.replace("\n", "\r\n")):
        assert answer_id(edited) == "a-1"
    assert answer_text(source) == "x = 1"


def test_check_cell_with_other_work_in_it_is_not_skipped():
    source = check_cell("a-1", {"k": 0.5})
    assert is_check_cell(source)
    assert not is_check_cell(f"x = 1\n{source}")
    assert answer_id(source) is None


def test_discussion_question_is_asked_and_has_a_cell_that_is_not_an_answer(tmp_path):
    assert cells.discussion(load(tmp_path, EXAMPLE)) == []
    exercise = load(tmp_path, EXAMPLE.replace("## Hint", "## Discussion\nWhy <<k>>?\n\n## Hint"))
    assert exercise.prompt.endswith("**Discuss.** Why 4?")
    (source,) = (cell["source"] for cell in cells.discussion(exercise))
    assert (discussion_id(source), answer_id(source)) == ("averaging", None)
    assert answer_text(source) == WRITTEN_STARTER
