"""Read an exercise from its file: TOML front matter, then Markdown sections."""

import ast
import keyword
import re
import tomllib
from pathlib import Path
from typing import Any

from sgdlln_teach.exercises.exercise import Exercise

KINDS = ("symbolic", "code", "simulation", "counterexample", "flaw", "written")
LEVELS = ("warm-up", "core", "hard")
SETTINGS = ("kind", "use", "level", "points", "numbers", "avoid", "chapter")
SECTIONS = ("Discussion", "Hint", "Starter", "Check", "Solution", "Right", "Wrong", "Rubric")

_FILE = re.compile(r"\s*\+\+\+\s*\n(.*?)^\+\+\+\s*\n# +([^\n]+)\n(.*)", re.DOTALL | re.MULTILINE)
_NAME = re.compile(r"(?:(\d+)-)?([a-z][a-z0-9]*(?:-[a-z0-9]+)*)")


def read_exercise(path: Path) -> Exercise:
    """Raise a ValueError that names the file and the fault if it is not an exercise."""
    try:
        exercise = _parse(path, path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    if fault := _fault(exercise):
        raise ValueError(f"{path}: {fault}")
    return exercise


def _parse(path: Path, text: str) -> Exercise:
    name, file = _NAME.fullmatch(path.stem), _FILE.fullmatch(text)
    if not name:
        raise ValueError("name the file in lower case with hyphens, like 4-sample-size.md")
    if not file:
        raise ValueError("begin with settings between two lines of +++, then a '# Title'")
    settings = tomllib.loads(file[1])
    if unknown := sorted(set(settings) - set(SETTINGS)):
        raise ValueError(f"unknown setting {unknown[0]!r}; the settings are {', '.join(SETTINGS)}")
    chapter = settings.get("chapter", int(path.parent.name) if path.parent.name.isdigit() else None)
    if chapter is not None and type(chapter) is not int:
        raise ValueError(f"chapter must be a whole number, not {chapter!r}")
    points = settings.get("points", 1)
    if type(points) not in (int, float) or not 0 < points <= 1000:
        raise ValueError(f"points must be a number above 0 and at most 1000, not {points!r}")
    choices = _choices(settings.get("numbers", {}))
    return Exercise(
        id=name[2],
        number=f"{chapter}.{int(name[1])}" if chapter and name[1] else "",
        chapter=chapter,
        kind=_one_of(settings, "kind", KINDS, None),
        level=_one_of(settings, "level", LEVELS, "core"),
        practice=_one_of(settings, "use", ("practice", "assign"), "assign") == "practice",
        path=path,
        stated_points=points,
        sections={"Title": [file[2].strip()], **_sections(file[3])},
        choices=choices,
        numbers={name: values[0] for name, values in choices.items()},
        avoid=_combinations(settings.get("avoid", []), choices),
    )


def _one_of(settings: dict[str, Any], name: str, allowed: tuple[str, ...], default: Any) -> str:
    value = settings.get(name, default)
    if value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")
    return str(value)


def _choices(numbers: Any) -> dict[str, list[Any]]:
    if not isinstance(numbers, dict) or not all(
        name.isidentifier() and not keyword.iskeyword(name) and isinstance(values, list) and values
        for name, values in numbers.items()
    ):
        raise ValueError("numbers must give each Python name a list, like { n = [10, 20, 50] }")
    return numbers


def _combinations(avoid: Any, choices: dict[str, list[Any]]) -> list[dict[str, Any]]:
    if not isinstance(avoid, list) or not all(isinstance(part, dict) for part in avoid):
        raise ValueError("avoid must list combinations of the numbers, like [{ n = 10, k = 2 }]")
    for part in avoid:
        for name, value in part.items():
            if value not in choices.get(name, []):
                raise ValueError(f"avoid has {name} = {value!r}, which is not among the numbers")
    return avoid


def _sections(text: str) -> dict[str, list[str]]:
    parts: list[tuple[str, list[str]]] = [("Prompt", [])]
    fence = ""
    for line in text.splitlines():
        if ticks := re.match(r"`{3,}", line):
            fence = "" if fence and line.rstrip().startswith(fence) else fence or ticks[0]
        # A mistyped heading is refused: read as prose, it would put a solution in the prompt.
        if not fence and (heading := re.fullmatch(r"#+ *([A-Za-z].*?)\s*", line)):
            if heading[1] not in SECTIONS:
                raise ValueError(
                    f"unknown section {line!r}; the sections are {', '.join(SECTIONS)}"
                )
            parts.append((heading[1], []))
        else:
            parts[-1][1].append(line)
    if fence:
        raise ValueError("a code block is not closed")
    sections: dict[str, list[str]] = {}
    for title, lines in parts:
        sections.setdefault(title, []).append("\n".join(lines).strip())
    return sections


def _fault(exercise: Exercise) -> str | None:
    if not any(exercise.sections["Prompt"]):
        return "there is no prompt under the title"
    if exercise.avoided:
        return "avoid rules out the first of each of the numbers, which the book uses"
    # Reading the text fills in its numbers, which shows any faulty placeholder.
    exercise.fill("".join(exercise.sections["Prompt"]))
    if exercise.written and exercise.discussion:
        return "a written exercise has no '## Discussion': put the question in its prompt"
    if not exercise.solution:
        return "there is no '## Solution'"
    if exercise.written:
        return None if exercise.points else "'## Rubric' needs lines like '- 2: States the bound.'"
    for section in ("Starter", "Check", "Solution"):
        if not exercise.blocks(section):
            return f"'## {section}' needs a ```python block"
    try:
        ast.parse(exercise.starter)
    except SyntaxError as error:
        return f"'## Starter' is not valid Python on its line {error.lineno}: {error.msg}"
    return None
