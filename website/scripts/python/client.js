// Python in the page. Each instance has a worker of its own, started on first use.
import { wrap } from "comlink";

const STALLED_MILLISECONDS = 30_000;
const failure = (name, message) => Object.assign(new Error(message), { name });

/** The last line of a traceback, which names the error. */
export const lastLineOf = (error) => error.message.trim().split("\n").at(-1);

export class Python {
  #session = null;
  #listeners = new Set();
  #calls = 0;

  /**
   * Call "module:function" with JSON arguments, and resolve to its JSON result.
   * `numpy` and `sympy` say which libraries to fetch ahead; any other import fetches its own.
   * `onNews` is given each line of JSON that the function prints meanwhile.
   * Rejects with an error named "PythonError", "LoadError" or "Stopped".
   */
  async call(target, args = [], { numpy = true, sympy = false, onProgress, onNews } = {}) {
    const session = this.#session ?? this.#start();
    const listener = (...news) => onProgress?.(...news);
    this.#listeners.add(listener);
    if (session.news) listener(...session.news);
    const id = ++this.#calls;
    session.hearers.set(id, onNews);
    let abandon;
    try {
      const result = await new Promise((resolve, reject) => {
        session.pending.add(abandon = reject);
        const request = [target, JSON.stringify(args), { numpy, sympy }, id];
        session.remote.call(...request).then(resolve, reject);
      });
      return JSON.parse(result);
    } catch (error) {
      // A worker that failed to load, or crashed, is of no more use: the next call starts afresh.
      if (error.name !== "PythonError" && this.#session === session) this.#end(error);
      throw error;
    } finally {
      session.pending.delete(abandon);
      session.hearers.delete(id);
      this.#listeners.delete(listener);
    }
  }

  /** Whether Python has started, and has nothing to do. */
  get idle() {
    return this.#session?.pending.size === 0;
  }

  /** End whatever is running. Without special headers, only ending its worker can interrupt Python. */
  stop() {
    this.#end(failure("Stopped", "Python was stopped"));
  }

  #start() {
    const worker = new Worker(new URL(PYTHON_WORKER, import.meta.url), { type: "module" });
    const session = {
      worker,
      remote: wrap(worker),
      pending: new Set(),
      hearers: new Map(),
      news: ["Starting Python", 0],
    };
    worker.onerror = () => {
      if (this.#session === session) this.#end(failure("LoadError", "its worker did not load"));
    };
    // While Python is loading, the worker reports every piece of a download.
    const watch = () => {
      clearTimeout(session.timer);
      if (!session.news || this.#session !== session) return;
      const giveUp = () => this.#end(failure("LoadError", "its download stalled"));
      session.timer = setTimeout(giveUp, STALLED_MILLISECONDS);
    };
    worker.addEventListener("message", ({ data }) => {
      if ("line" in data) session.hearers.get(data.call)?.(JSON.parse(data.line));
      if ("progress" in data) {
        session.news = data.progress;
        if (session.news) { for (const listener of this.#listeners) listener(...session.news); }
      }
      watch();
    });
    this.#session = session;
    watch();
    return session;
  }

  #end(error) {
    clearTimeout(this.#session?.timer);
    this.#session?.worker.terminate();
    this.#session?.pending.forEach((reject) => reject(error));
    this.#session = null;
  }
}
