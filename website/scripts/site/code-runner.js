// What cells and exercises share: code that turns into an editor, buttons, and one Python worker.
import { lastLineOf, Python } from "../python/client.js";
import { button, element } from "./dom.js";
import { Draft } from "./draft.js";

const shared = new Python();
const KEYS = "Shift+Enter runs. Esc, then Tab, leaves the editor.";

/** The libraries that this code will import, for Python to fetch while it starts. */
export function librariesOf(source) {
  return {
    numpy: /numpy|sgdlln|matplotlib|ipywidgets/.test(source),
    sympy: /sympy|symbolic|mpmath|\bsp\./.test(source),
  };
}

export class CodeRunner {
  #editor;
  #opening;

  /**
   * `work` runs the code, and resolves to a few words on how that went.
   * The reader's version of the code is kept in the browser under `name`.
   */
  constructor(root, { name, label, verb, work, onChange, onReset, python = shared }) {
    Object.assign(this, { root, label, work, onChange, python });
    this.listing = root.querySelector(".cell_input .highlight");
    this.original = this.listing.textContent.replace(/\n$/, "");
    this.draft = new Draft(name, this.original, () => (this.#showDraft(), onChange()));
    this.status = element("span", { className: "cell-status", role: "status" });
    this.runButton = button(verb, () => this.run(), "run");
    this.stopButton = button("Stop", () => python.stop(), "stop");
    this.editButton = button("Edit", () => this.edit(), "edit");
    this.resetButton = button("Reset", () => this.#reset(onReset), "reset");
    this.stopButton.hidden = this.resetButton.hidden = true;
    const buttons = [this.runButton, this.stopButton, this.editButton, this.resetButton];
    this.bar = element("div", { className: "cell-bar", role: "group", ariaLabel: label });
    this.bar.append(...buttons, this.status);
    root.querySelector(".cell_input").append(this.bar, this.draft.element);
    this.listing.classList.add("editable");
    this.listing.addEventListener("click", (event) => {
      // A drag is someone selecting code to copy.
      if (getSelection().isCollapsed) this.edit(event);
    });
    root.dataset.state = "idle";
    if (this.edited) this.#showDraft();
  }

  get text() {
    return this.draft.text;
  }

  get edited() {
    return this.text !== this.original;
  }

  /** Put an editor in place of the listing. */
  open() {
    this.#opening ??= import("./editor.js").then(({ createEditor }) => {
      this.#editor = createEditor({
        source: this.text,
        label: this.label,
        onRun: () => this.run(),
        onChange: () => this.#typed(),
      });
      this.listing.replaceWith(this.#editor.dom);
      this.editButton.hidden = true;
      this.#offerReset();
    });
    return this.#opening;
  }

  async edit(click) {
    try {
      await this.open();
    } catch {
      this.say("The editor did not load. Check the connection and reload.");
      return;
    }
    const anchor = click && this.#editor.posAtCoords({ x: click.clientX, y: click.clientY });
    if (anchor) this.#editor.dispatch({ selection: { anchor } });
    this.#editor.focus();
    this.status.textContent ||= KEYS;
  }

  say(words) {
    this.status.replaceChildren(...[words].flat());
  }

  /** The options are those of `Python.call`. */
  call(name, values, options) {
    const onProgress = (text, fraction) => this.say(fraction < 1 ? `${text}…` : "Running…");
    return this.python.call(name, values, { onProgress, ...options });
  }

  async run(work = this.work) {
    if (this.root.dataset.state === "busy") return;
    this.#setState("busy", "Running…");
    try {
      this.#setState("done", await work());
    } catch (error) {
      if (error.name === "Stopped") this.#setState("stopped", "Stopped.");
      else this.#setState("failed", explain(error));
    }
  }

  #setState(state, words) {
    const busy = state === "busy";
    if (document.activeElement === this.stopButton) this.runButton.focus();
    this.root.dataset.state = state;
    this.say(words);
    this.runButton.ariaDisabled = busy;
    this.stopButton.hidden = !busy;
  }

  #typed() {
    const text = this.#editor.state.doc.toString();
    if (text === this.text) return;
    this.draft.write(text);
    this.#offerReset();
    this.onChange();
  }

  #showDraft() {
    if (this.#editor) {
      const { doc } = this.#editor.state;
      const changes = { from: 0, to: doc.length, insert: this.text };
      if (doc.toString() !== this.text) this.#editor.dispatch({ changes });
      this.#offerReset();
    } else {
      this.listing.querySelector("pre").textContent = this.text;
      this.listing.closest("details")?.setAttribute("open", "");
      this.open();
    }
  }

  #offerReset() {
    const undoable = !this.edited && this.draft.earlier.length > 0;
    this.resetButton.textContent = undoable ? "Undo reset" : "Reset";
    this.resetButton.hidden = false;
  }

  #reset(onReset) {
    if (this.root.dataset.state === "busy") this.python.stop();
    const undoing = !this.edited && this.draft.earlier.length > 0;
    this.draft.replace(undoing ? this.draft.earlier[0] : this.original);
    if (!undoing) onReset();
    this.say(undoing ? "Your version is back." : "Back to the original.");
  }
}

function explain(error) {
  if (error.name === "PythonError") return lastLineOf(error);
  return `Python did not load: ${error.message}. Check the connection and try again.`;
}
