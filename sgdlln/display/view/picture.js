// The view of a frame, shared by Jupyter and the site.
import { div, element, span } from "./dom.js";
import { PanelView } from "./panel.js";
import { clockAt, Player } from "./play.js";
import { saveAs, standalone } from "./save.js";
import { named } from "./style.js";
import "./view.css";

const NARROWEST = 270;
const NARROWEST_FILLING = 230;
const GAP = 20;
const AROUND = 580;
const LOWEST = 220;

export class PictureView {
  #frame = null;
  #width = 0;
  #highest = Infinity;
  // Known only where a style sheet fixes it, and says so with --sgdlln-fill.
  #height = 0;
  #views = [];
  #panels = element("div", { className: "sgdlln-panels", role: "img" });
  #summary = element("p", { className: "sgdlln-summary", role: "status" });
  #readouts = div("sgdlln-readouts");
  #player = new Player(() => this.#paint());
  #resizing = new ResizeObserver(() =>
    // Painting changes the height, which must not happen while sizes are being reported.
    requestAnimationFrame(() => this.#measure() && this.#paint()),
  );

  /** A lab shows its summary and readouts; a figure has its caption for that. */
  constructor({ words }) {
    this.element = div("sgdlln-view", this.#panels);
    if (words) {
      this.element.append(this.#readouts, div("sgdlln-words", this.#player.button, this.#summary));
    }
    this.#player.button.hidden = true;
    this.element.style.cssText = ["ink", "muted", "grid"]
      .map((name) => `--sgdlln-${name}:${named(name)}`)
      .join(";");
    this.#resizing.observe(this.#panels);
  }

  /** A page may move this to sit with its other buttons. */
  get playButton() {
    return this.#player.button;
  }

  show(frame) {
    this.#frame = frame;
    this.#player.yieldToPicture();
    this.#player.button.hidden = !frame.panels.some((panel) => panel.play);
    this.#panels.ariaLabel = this.#summary.textContent = frame.summary;
    this.#readouts.replaceChildren(
      ...frame.readouts.map(([name, text]) =>
        div("", span("sgdlln-name", name), span("sgdlln-number", text)),
      ),
    );
    if (this.#views.length !== frame.panels.length) {
      this.#views = frame.panels.map(() => new PanelView());
      this.#panels.replaceChildren(...this.#views.map((view) => view.element));
    }
    // The words come first, since a plot that fills takes the height that they leave.
    frame.panels.forEach((panel, i) => this.#views[i].label(panel));
    if (!this.#width) this.#measure();
    this.#paint();
  }

  stop() {
    this.#player.stop();
  }

  /** Download the panels as they stand. */
  save(name) {
    saveAs(`${name}.svg`, "image/svg+xml", standalone(this.#panels));
  }

  close() {
    this.#player.pause();
    this.#resizing.disconnect();
  }

  /** Whether the room for the panels has changed. */
  #measure() {
    const fills = getComputedStyle(this.#panels).getPropertyValue("--sgdlln-fill");
    const [width, height] = [this.#panels.clientWidth, fills ? this.#panels.clientHeight : 0];
    const changed = width !== this.#width || height !== this.#height;
    [this.#width, this.#height] = [width, height];
    // A lab's controls and summary should be on the screen with its plots.
    if (this.#summary.parentNode) this.#highest = Math.max(LOWEST, innerHeight - AROUND);
    return changed;
  }

  #paint() {
    if (!this.#frame || !this.#width) return;
    const fit = Math.floor((this.#width + GAP) / ((this.#height ? NARROWEST_FILLING : NARROWEST) + GAP));
    const columns = Math.max(1, Math.min(fit, this.#views.length));
    const room = Math.floor((this.#width + GAP) / columns - GAP);
    this.#panels.style.cssText = `--columns:${columns};column-gap:${GAP}px`;
    this.#panels.classList.toggle("sgdlln-stacked", columns === 1 && this.#views.length === 2);
    const { panels } = this.#frame;
    const [highest, clock] = [this.#highest, clockAt(panels, this.#player.share)];
    panels.forEach((panel, i) => {
      // Equal scales want a squarer plot, and plots in a row share a height.
      const tall = (columns > 1 ? panels : [panel]).some(({ equal }) => equal);
      this.#views[i].draw(panel, { room, tall, highest, clock, fills: this.#height > 0 });
    });
  }
}
