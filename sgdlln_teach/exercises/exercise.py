"""One exercise, with a choice of its numbers."""

import json
import math
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from sgdlln.exercises.serialization import Json
from sgdlln_teach.exercises import precision
from sgdlln_teach.exercises.key import compile_key
from sgdlln_teach.exercises.snippets import complete

PYTHON_BLOCK = re.compile(r"^```python[ \t]*\n(.*?)\n```[ \t]*$", re.MULTILINE | re.DOTALL)
_PLACEHOLDER = re.compile(r"<<([^<>\n]+?)(?::(,?\.\d+[efg%]|,))?>>")
_CRITERION = re.compile(r"^[-*] +(\d+(?:\.\d+)?): +(.*(?:\n +\S.*)*)", re.MULTILINE)


@lru_cache(maxsize=256)
def _key_text(identifier: str, points: float, source: str) -> str:
    # The prompt needs the key too. Text is cached, so that no caller can change another's copy.
    return json.dumps(compile_key(identifier, points, source))


@dataclass(frozen=True)
class Exercise:
    """Its texts are MyST, with the chosen numbers filled in."""

    id: str
    number: str
    chapter: int | None
    kind: str
    level: str
    practice: bool
    path: Path
    stated_points: float = field(repr=False)
    sections: Mapping[str, list[str]] = field(repr=False)
    choices: Mapping[str, list[Any]] = field(repr=False)
    numbers: Mapping[str, Any]
    avoid: Sequence[Mapping[str, Any]] = field(default=(), repr=False)

    @property
    def written(self) -> bool:
        return self.kind == "written"

    @property
    def avoided(self) -> bool:
        """Whether these numbers are kept out of new assignments."""
        return any(part.items() <= self.numbers.items() for part in self.avoid)

    @property
    def title(self) -> str:
        return self._text("Title")

    @property
    def prompt(self) -> str:
        """The question, the precision that its check asks for, and any discussion question."""
        asks_number = re.search(r"\bnumber\(", self._text("Check"))
        stated = precision.statement(key) if asks_number and (key := self.key()) else ""
        discussion = self.discussion and f"**Discuss.** {self.discussion}"
        return "\n\n".join(filter(None, [self._text("Prompt"), stated, discussion]))

    @property
    def discussion(self) -> str:
        """A question to answer in words, which the check does not mark."""
        return self._text("Discussion")

    @property
    def hints(self) -> tuple[str, ...]:
        return tuple(map(self.fill, self.sections.get("Hint", [])))

    @property
    def starter(self) -> str:
        return "\n\n".join(self.blocks("Starter"))

    @property
    def solution(self) -> str:
        return self._text("Solution")

    @property
    def solution_code(self) -> str:
        """The starter, completed by the solution."""
        return "" if self.written else complete(self.starter, "\n".join(self.blocks("Solution")))

    @property
    def rubric(self) -> tuple[tuple[float, str], ...]:
        criteria = _CRITERION.findall(self._text("Rubric"))
        return tuple((float(points), " ".join(text.split())) for points, text in criteria)

    @property
    def points(self) -> float:
        total = sum(points for points, _ in self.rubric) if self.written else self.stated_points
        return int(total) if total == int(total) else total

    def blocks(self, section: str) -> list[str]:
        """The Python blocks of a section."""
        return PYTHON_BLOCK.findall(self._text(section))

    def key(self) -> Json | None:
        """The check as plain data, or None for a written exercise."""
        if self.written:
            return None
        try:
            return json.loads(_key_text(self.id, self.points, "\n".join(self.blocks("Check"))))
        except Exception as error:
            fault = f"{type(error).__name__}: {error}"
            raise ValueError(f"{self.path}: its Check section raised {fault}") from error

    def with_numbers(self, numbers: Mapping[str, Any]) -> "Exercise":
        """The same exercise with other numbers."""
        if unknown := sorted(set(numbers) - set(self.choices)):
            raise ValueError(f"{self.id} has no number called {', '.join(unknown)}")
        return replace(self, numbers={**self.numbers, **numbers})

    def variants(self, seed: str) -> Iterator["Exercise"]:
        """Endless versions in random order. None comes again until all that are dealt have come."""
        draws = random.Random(f"{seed}/{self.id}")
        total = math.prod(map(len, self.choices.values()))
        while True:
            used: set[tuple[int, ...]] = set()
            while len(used) < total:
                picks = tuple(draws.randrange(len(values)) for values in self.choices.values())
                if picks not in used:
                    used.add(picks)
                    chosen = zip(self.choices.items(), picks, strict=True)
                    version = self.with_numbers({name: values[i] for (name, values), i in chosen})
                    if not version.avoided:
                        yield version

    def _text(self, section: str) -> str:
        return self.fill("\n\n".join(self.sections.get(section, [])))

    def fill(self, text: str) -> str:
        """`text` with each placeholder replaced by its number."""
        return _PLACEHOLDER.sub(self._value, text) if self.numbers else text

    def _value(self, placeholder: re.Match[str]) -> str:
        try:
            value = eval(placeholder[1], {**vars(math), **self.numbers})
            return format(value, placeholder[2] or (".12g" if isinstance(value, float) else ""))
        except Exception as error:
            raise ValueError(f"{self.path}: cannot fill in {placeholder[0]}: {error}") from error
