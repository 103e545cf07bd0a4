"""Labs: from a control moved to the plot repainted.

Each lab is timed in one Chromium on the site, in JupyterLab, and in the same JupyterLab through
`interact` and Matplotlib (the same function, drawn once at 100 dpi). The site must be built.
"""

import argparse
from collections.abc import Callable
from functools import partial
from statistics import median

from playwright.sync_api import Browser, Locator, expect

from benchmarks.harness.built import built_folder
from benchmarks.harness.lab_driver import PAGE_OF, LabDriver
from benchmarks.harness.lab_jupyter import running_notebook
from benchmarks.harness.lab_settings import alternatives, compute, corners, enabling
from benchmarks.harness.served import PATIENCE, Site, serve, watched_page
from benchmarks.timing import fastest, print_table, seconds
from sgdlln.labs import load, names
from sgdlln.labs.frames import dumps
from website.chromium import chromium

MOVES = 5

# Moves a slider one notch; resolves once a new picture has been painted.
TIME_A_MOVE = """async (root, direction) => {
  const slider = root.querySelector("input[type=range], [role=slider]");
  const picture = () => root.querySelector(".sgdlln-svg") ?? root.querySelector("img");
  const key = direction > 0 ? "Right" : "Left";
  const before = picture(), start = performance.now();
  await new Promise((done) => {
    const observer = new MutationObserver(() => {
      if (picture() && picture() !== before) observer.disconnect(), done();
    });
    observer.observe(root, { childList: true, subtree: true });
    if (slider.stepUp) slider.stepUp(direction), slider.dispatchEvent(new Event("input"));
    else slider.dispatchEvent(new KeyboardEvent("keydown", { key }));
  });
  await picture().decode?.();
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return performance.now() - start;
}"""

NOTEBOOK = """
import io
import ipywidgets as widgets
from IPython.display import Image, display as show
from sgdlln import display, labs
from sgdlln.display import static
from sgdlln.labs.frames import frame

def interacting(lab):
    main = lab.controls[0]
    def plot(value):
        image = io.BytesIO()
        static.draw(frame(lab(seed=1, **{{main.name: value}}))).savefig(image, dpi=100)
        show(Image(image.getvalue()))
    slider = widgets.SelectionSlider(options=main.values, value=main.default)
    made = widgets.interactive(plot, value=slider)
    made.update()
    return made

def take_turns():
    for name in {names!r}:
        yield display.lab(name, seed=1).add_class(f"timed-ours-{{name}}")
        yield interacting(labs.load(name)).add_class(f"timed-interact-{{name}}")

turns = take_turns()
button, stage = widgets.Button(description="Next turn"), widgets.VBox()
button.on_click(lambda _: setattr(stage, "children", [next(turns)]))
widgets.VBox([button, stage])
"""


def walk(name: str) -> list[int]:
    """Notches from the default towards the further end, so that no setting is seen twice."""
    main = load(name).controls[0]
    below = list(main.values).index(main.default)
    above = len(main.values) - 1 - below
    return [1 if above >= below else -1] * min(MOVES, max(above, below))


def there_and_back(name: str) -> list[int]:
    """Twice the moves, for where no frame is remembered."""
    return [*walk(name), *(-direction for direction in walk(name))]


def start_afresh(driver: LabDriver) -> None:
    """With a new seed, the page has computed nothing for the next move."""
    driver.press("Redraw")
    driver.drawing()


def repaint(
    root: Locator, moves: list[int], before_each: Callable[[], None] | None = None
) -> float:
    times = []
    for direction in moves:
        if before_each:
            before_each()
        # Let the last move's messages settle, as they would between a reader's moves.
        root.page.wait_for_timeout(100)
        times.append(root.evaluate(TIME_A_MOVE, direction))
    return median(times)


def native(name: str) -> float:
    main = load(name).controls[0]
    position, times = list(main.values).index(main.default), []
    compute(name, {"seed": 1})
    for direction in walk(name):
        position += direction
        settings = {"seed": 1, main.name: main.values[position]}
        times.append(1000 * seconds(lambda settings=settings: dumps(compute(name, settings))))
    return median(times)


def heaviest(name: str) -> float:
    """Milliseconds to compute the slowest preset or end of any control's range."""
    lab = load(name)
    ends = [{**enabling(lab, c), c.name: value} for c in lab.controls for value in alternatives(c)]
    settings = [*corners(lab), *lab.presets.values(), *ends]
    return 1000 * max(fastest(*(partial(compute, name, dict(s)) for s in settings), rounds=2))


def on_site(browser: Browser, site: Site, labs: list[str]) -> dict[str, list[float]]:
    page, times = watched_page(browser), {}
    for name in sorted(labs, key=PAGE_OF.__getitem__):
        if page.url != site.url + PAGE_OF[name]:
            page.goto(site.url + PAGE_OF[name])
        driver = LabDriver(page, name)
        driver.drawing()
        built = repaint(driver.root, walk(name))
        # The build has no frames for a new seed.
        driver.press("Reset")
        start_afresh(driver)
        stepping = repaint(driver.root, walk(name))
        # Go back to the default, and past the seed whose frames are now remembered.
        driver.press("Reset")
        driver.press("Redraw")
        unforeseen = repaint(driver.root, there_and_back(name), partial(start_afresh, driver))
        times[name] = [built, stepping, unforeseen]
    page.context.close()
    return times


def in_jupyter(browser: Browser, labs: list[str]) -> dict[str, list[float]]:
    page = watched_page(browser)

    def turn(kind: str, name: str) -> float:
        page.get_by_role("button", name="Next turn").click()
        root = page.locator(f".timed-{kind}-{name}")
        root.locator(".sgdlln-svg, img").first.scroll_into_view_if_needed()
        return repaint(root, there_and_back(name))

    with running_notebook(page, NOTEBOOK.format(names=labs)):
        times = {name: [turn("ours", name), turn("interact", name)] for name in labs}
    page.context.close()
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="every fifth lab only")
    parser.add_argument("--labs", nargs="+", choices=names(), metavar="NAME", help="these only")
    chosen = parser.parse_known_args()[0]
    labs = chosen.labs or names()[:: 5 if chosen.quick else 1]
    expect.set_options(timeout=PATIENCE)
    with serve(built_folder()) as site, chromium() as browser:
        pages, notebooks = on_site(browser, site, labs), in_jupyter(browser, labs)

    rows = {}
    for name in labs:
        (built, stepping, unforeseen), (jupyter, interact) = pages[name], notebooks[name]
        ours = [stepping, unforeseen, jupyter]
        rows[name] = [native(name), built, *ours, interact, *(interact / ms for ms in ours)]
    columns = list(zip(*rows.values(), strict=True))
    rows["**median**"] = [median(column) for column in columns]
    rows["**worst**"] = [*map(max, columns[:6]), *map(min, columns[6:])]
    print("Milliseconds from a control moved to the plot repainted; Native only computes.\n")
    compared = ["Stepping", "Unforeseen", "Jupyter"]
    timed = ["Native", "Prebuilt", *compared, "`interact`"]
    print_table(
        ["Lab", *timed, *(f"{column} ratio" for column in compared)],
        (
            [name, *(f"{ms:.0f}" for ms in row[:6]), *(f"{ratio:.1f}×" for ratio in row[6:])]
            for name, row in rows.items()
        ),
    )
    slowest = max((heaviest(name), name) for name in labs)
    print(f"The slowest setting of any lab computes in {slowest[0]:.0f} ms ({slowest[1]}).")


if __name__ == "__main__":
    main()
