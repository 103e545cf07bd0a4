// Where a lab's frames come from: the build's file if it has them, and otherwise Python.
import { lastLineOf, Python } from "../python/client.js";

const REMEMBERED = 100;
export const python = new Python();

export async function fetchJson(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return response.json();
}

export const causeOf = (error) => lastLineOf(error).replace(/^[\w.]*LabError: /, "");

const keyOf = (settings) => JSON.stringify(settings, Object.keys(settings).sort());

export class Frames {
  #built = null;
  #computed = new Map();
  #underWay = new Map();

  /** The build has no frames for `source`, the reader's edit of the lab's code. */
  constructor(name, url, source = null) {
    Object.assign(this, { name, url, source });
    if (source !== null) this.#built = new Map();
  }

  get loaded() {
    return this.#built !== null;
  }

  /** Fetch the build's frames. A mark holds each of its arrays as `[position in arrays]`. */
  async load() {
    const { frames, arrays } = await fetchJson(this.url);
    for (const mark of frames.flatMap(([, frame]) => frame.panels.flatMap((p) => p.marks))) {
      for (const [name, value] of Object.entries(mark)) {
        if (Array.isArray(value)) mark[name] = arrays[value[0]];
      }
    }
    this.#built = new Map(frames.map(([settings, frame]) => [keyOf(settings), frame]));
  }

  known(settings) {
    return this.#built?.get(keyOf(settings)) ?? this.#computed.get(keyOf(settings));
  }

  /** Call a function of website.page.labs on this lab. */
  ask(what, values, onProgress) {
    const request = [this.name, this.source, ...values];
    return python.call(`website.page.labs:${what}`, request, { onProgress });
  }

  /** The frame from Python. Asking again before it comes does not compute it twice. */
  compute(settings, onProgress) {
    const key = keyOf(settings);
    if (!this.#underWay.has(key)) {
      const frame = this.ask("drawing", [settings], onProgress)
        .then((frame) => this.#remember(key, frame))
        .finally(() => this.#underWay.delete(key));
      this.#underWay.set(key, frame);
    }
    return this.#underWay.get(key);
  }

  /**
   * Compute a frame before it is wanted, if Python has started and is free. The reader's own code
   * runs only when they ask, since it may never end. An error shows when the frame is wanted.
   */
  prepare(settings) {
    if (this.source !== null || !python.idle || this.known(settings)) return;
    this.compute(settings).catch(() => {});
  }

  #remember(key, frame) {
    this.#computed.set(key, frame);
    if (this.#computed.size > REMEMBERED) this.#computed.delete(this.#computed.keys().next().value);
    return frame;
  }
}
