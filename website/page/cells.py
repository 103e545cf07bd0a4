"""Run one of a page's cells, after the cells that it depends on."""

import ast
import linecache
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from website.page.checkpoints import Checkpoint
from website.page.dependencies import needed
from website.page.drawing.screen import screens, showing_in
from website.page.outputs import Output, error_html, is_verdict, value_html

Report = dict[str, Any]


def _as_written(tree: Any) -> Any:
    return tree


def _rewriter(sources: list[str]) -> Callable[[Any], Any]:
    """What gives NumPy a notebook's integers. Cells without NumPy do not wait for it to load."""
    if not any(name in source for source in sources for name in ("numpy", "sgdlln", "matplotlib")):
        return _as_written
    from sgdlln._integers import widened

    return widened


def _evaluate(
    source: str, filename: str, namespace: dict[str, Any], rewrite: Callable[[Any], Any]
) -> Any:
    """Run the source and return its last expression."""
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    module = rewrite(ast.parse(source, filename))
    last = module.body[-1] if module.body else None
    if not isinstance(last, ast.Expr) or source.rstrip().endswith(";"):
        exec(compile(module, filename, "exec"), namespace)
        return None
    module.body.pop()
    exec(compile(module, filename, "exec"), namespace)
    return eval(compile(ast.Expression(last.value), filename, "eval"), namespace)


class Session:
    """Cells may be run in any order: each starts from the names that the cells above it left.

    `tell` hears which cell is `running` and what it has `printed`, in case it never finishes.
    """

    def __init__(self, tell: Callable[..., None] = lambda **news: None) -> None:
        self._tell = tell
        # One dictionary throughout, since functions hold on to the one they were defined in.
        self._namespace: dict[str, Any] = {}
        self._checkpoints: dict[int, Checkpoint] = {}
        # The cells that left the namespace as it is, and the controls that the last one showed.
        self._latest: list[str] = []
        self._interactions: list[Any] = []

    def run(self, sources: list[str], figures: Collection[int] = ()) -> list[Report]:
        """Run the last of `sources`. Report on each cell that ran, up to the first that fails.

        A derivation that stops is an outcome that the reader asked for, so it holds up only the
        cells that miss a name that it would have set.
        """
        plan = needed(sources, figures)
        chain = [sources[position] for position in plan]
        rewrite = _rewriter(chain)
        self._latest, reports, first_failure = [], [], None
        for step in range(self._resume(plan, chain), len(plan)):
            position = plan[step]
            work = partial(self._execute, chain[step], position, rewrite)
            reports.append(report := self._reported(position, work))
            if report["failed"]:
                first_failure = first_failure or len(reports)
                if not report["verdict"]:
                    return reports[:first_failure] if report["missing"] else reports
            elif not first_failure:
                self._checkpoints[position] = Checkpoint(chain[: step + 1], self._namespace)
        self._latest = [] if reports[-1]["failed"] else sources
        return reports

    def interact(
        self, sources: list[str], figures: Collection[int], number: int, chosen: Mapping[str, int]
    ) -> Report:
        """What an `interact` of the last cell shows with its controls at the chosen positions."""
        if sources != self._latest and (report := self.run(sources, figures)[-1])["failed"]:
            return report
        return self._reported(
            len(sources) - 1, lambda output: self._interactions[number].run(chosen, output)
        )

    def _resume(self, plan: list[int], chain: list[str]) -> int:
        """Go back to the latest checkpoint that still applies; return how many cells it covers."""
        self._namespace.clear()
        self._namespace.update(__name__="__main__", display=_display)
        for done in range(len(plan) - 1, 0, -1):
            checkpoint = self._checkpoints.get(plan[done - 1])
            if checkpoint and checkpoint.sources == chain[:done] and checkpoint.rewind():
                self._namespace.update(checkpoint.names)
                return done
        return 0

    def _execute(
        self, source: str, position: int, rewrite: Callable[[Any], Any], output: Output
    ) -> None:
        with showing_in(output) as screen:
            self._interactions = screen.interactions
            output.display(_evaluate(source, f"cell {position + 1}", self._namespace, rewrite))

    def _reported(self, position: int, work: Callable[[Output], None]) -> Report:
        self._tell(running=position)
        output = Output(echo=lambda text: self._tell(printed=text))
        try:
            work(output)
        except BaseException as error:  # exit() must not take the page's Python with it
            html = output.html() + error_html(error)
            cause = {"verdict": is_verdict(error), "missing": isinstance(error, NameError)}
            return {"cell": position, "html": html, "failed": True, **cause}
        return {"cell": position, "html": output.html(), "failed": False}


def _display(*values: Any) -> None:
    for value in values:
        screens[-1].add(value_html(value))


def plans(sources: list[str], figures: Collection[int] = ()) -> list[list[int]]:
    """For every cell of a page, the cells that its output depends on, itself included."""
    return [needed(sources[: position + 1], figures) for position in range(len(sources))]
