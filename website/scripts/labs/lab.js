// One lab on a page: its controls, and keeping the picture true to them.
import { button, div, element, span } from "../../../sgdlln/display/view/dom.js";
import { PictureView } from "../../../sgdlln/display/view/picture.js";
import { wireCode } from "./code.js";
import { control } from "./controls.js";
import { causeOf, Frames, python } from "./frames.js";
import { fullScreenButton } from "./full-screen.js";
import { keeping } from "./keeping.js";
import { followInAddress, linkedSettings } from "./link.js";
import { predictionField } from "./prediction.js";

const BAD_LINK = "The link asked for a setting that this lab does not have, so it was ignored.";
const STILL = "Below is a still figure of the default setting.";

export class Lab {
  #view = new PictureView({ words: true });
  #presets = div("sgdlln-presets");
  #controls = div("sgdlln-controls");
  // Why the picture is not the one asked for, apart from passing news such as a copied link.
  #problem = element("p", { className: "sgdlln-notice", role: "status" });
  #news = element("p", { className: "sgdlln-news", role: "status" });
  #progress = element("div", { className: "sgdlln-progress", role: "status" });
  #waiting = false;
  // Counts of changes to the settings, by which a late frame is known to be out of date.
  #asked = 0;
  #shown = 0;
  // The settings that the reader is likely to ask for next.
  #next = null;

  constructor(root) {
    this.root = root;
    const declared = JSON.parse(root.dataset.declaration);
    this.name = declared.name;
    this.book = { declared, frames: new Frames(this.name, root.dataset.frames) };
    const redraw = button("Redraw", () =>
      this.change({ seed: (this.settings.seed + 1) % (declared.maxSeed + 1) }),
    );
    redraw.title = "Draw new random numbers";
    const reset = button("Reset", () => this.#reset());
    const actions = [this.#view.playButton, redraw, reset, fullScreenButton(root)];

    root.querySelector(".sgdlln-predict").append(predictionField(this.name));
    const stage = root.querySelector(".sgdlln-stage");
    const buttons = div("sgdlln-buttons", this.#presets, div("sgdlln-actions", ...actions));
    stage.before(buttons, this.#controls, this.#problem);
    stage.prepend(this.#progress, this.#view.element);
    stage.after(keeping(this, this.#view, this.#news));
    wireCode(root.querySelector(".sgdlln-code"), this);

    const linked = linkedSettings(declared);
    this.#adopt(this.book, linked ?? declared.defaults);
    if (!linked) this.#problem.textContent = BAD_LINK;
  }

  /** `onward` is the change that would follow if the reader went on in the same way. */
  change(changes, onward = null) {
    this.root.querySelector(".sgdlln-caption")?.toggleAttribute("open", true);
    const settings = { ...this.settings, ...changes };
    this.#show(this, settings, onward && { ...settings, ...onward });
    followInAddress(this.name, this.settings);
  }

  /** Draw with the reader's code, which may declare other controls, or with the book's for null. */
  async use(source, onProgress) {
    if (source === null) return this.#show(this.book, this.book.declared.defaults);
    const frames = new Frames(this.name, null, source);
    try {
      const declared = await frames.ask("declaration", [], onProgress);
      const settings = { ...declared.defaults, seed: this.settings.seed };
      for (const { name, values } of declared.controls) {
        const [now, before] = [this.settings[name], this.declared.defaults[name]];
        if (now !== before && values.includes(now)) settings[name] = now;
      }
      await frames.compute(settings, onProgress);
      this.#show({ declared, frames }, settings);
    } catch (error) {
      throw Object.assign(new Error(causeOf(error)), { name: error.name });
    }
  }

  /** Draw the frame for the settings, fetching or computing one thing at a time. */
  async update() {
    const [{ settings, frames }, asked] = [this, this.#asked];
    const known = frames.known(settings);
    this.root.dataset.state = "busy";
    if (known) {
      this.#draw(known, asked);
      this.root.dataset.state = "ready";
      if (this.#next) frames.prepare(this.#next);
    }
    if (known || this.#waiting) return;
    this.#waiting = true;
    try {
      if (!frames.loaded) {
        await frames.load();
        // Something to look at while Python starts for a linked setting.
        if (!this.frames.known(this.settings)) {
          this.#view.show(frames.known(this.book.declared.defaults));
        }
      } else {
        // Edited code may never end.
        if (frames.source !== null) this.#report("Running your code");
        this.#draw(await frames.compute(settings, (...news) => this.#report(...news)), asked);
      }
    } catch (error) {
      const superseded = error.name === "PythonError" && asked !== this.#asked;
      if (!superseded && !this.frames.known(this.settings)) return this.#fail(error);
    } finally {
      this.#waiting = false;
      this.#progress.replaceChildren();
    }
    this.update();
  }

  #show(version, settings, next = null) {
    this.#next = next;
    this.#adopt(version, settings);
    this.#problem.textContent = this.#news.textContent = "";
    this.update();
  }

  #adopt({ declared, frames }, settings) {
    if (declared !== this.declared) this.#buildControls(declared);
    Object.assign(this, { declared, frames, settings });
    this.#asked += 1;
    for (const control of this.controls) control.show(settings);
    declared.presets.forEach(([, chosen], i) => {
      const pressed = declared.controls.every(({ name }) => chosen[name] === settings[name]);
      this.#presets.children[i].ariaPressed = pressed;
    });
  }

  #buildControls({ controls, presets }) {
    this.controls = controls.map((declared) => control(declared, this.change.bind(this)));
    this.#controls.replaceChildren(...this.controls.map((control) => control.element));
    this.#presets.replaceChildren(
      ...presets.map(([text, settings]) => button(text, () => this.change(settings))),
    );
  }

  #draw(frame, asked) {
    if (asked <= this.#shown) return;
    this.#view.show(frame);
    this.#shown = asked;
  }

  #report(text, fraction) {
    const bar = element("progress", { ariaLabel: text });
    if (fraction !== undefined) bar.value = fraction;
    this.#progress.replaceChildren(span("", text), bar, button("Stop", () => python.stop()));
  }

  #fail(error) {
    const cause = causeOf(error);
    const reasons = {
      Stopped: "Python was stopped.",
      PythonError: `Python could not compute this setting (${cause}). Reset returns to one that works.`,
    };
    const why = !this.frames.loaded
      ? `This lab's data could not be loaded (${cause}).`
      : (reasons[error.name] ??
        `This setting needs Python, which could not start in this browser (${cause}). ` +
          "The presets still work, and so does the first slider after Reset.");
    const retry = button("Try again", () => this.#show(this, this.settings));
    this.#problem.replaceChildren(`${why} ${STILL} `, retry);
    this.root.dataset.state = "error";
  }

  #reset() {
    this.#view.stop();
    followInAddress(this.name, null);
    this.#show(this, this.declared.defaults);
  }
}
