// The homework page: open an assignment from its link or file, answer it, and download the notebook.
import { get, getMany, keys, set } from "idb-keyval";
import { digest } from "../site/digest.js";
import { button, element } from "../site/dom.js";
import { wireExercises } from "../site/exercises.js";
import { courseText } from "../site/markdown.js";
import { fitWithin } from "../site/overflow.js";
import { packedIn, problemsOf, unpack } from "./handout.js";
import { attachmentsOf, handIn, restore, sourceOf } from "./notebook.js";

const KEPT =
  "Your answers are saved in this browser as you type. The download is your only other copy: " +
  "to carry on with it on another computer, ";
const NOT_LISTED = "That is not on the class list. Try your student number, login or full name.";
const NOT_OURS = "This file is not an assignment, a notebook from this page, or returned feedback.";

// IndexedDB keeps each assignment that was opened, and whose copy it was:
//   homework:<digest>  {"format": 1, "title": "...", "link": "#assignment=...", "who": "..."}
const opened = async () => getMany((await keys()).filter((key) => /^homework:/.test(key)));

function answerBox({ cell_type, slot }, key) {
  if (cell_type !== "code") return element("div", { className: "answer written" });
  const listing = element("div", { className: "highlight" }, element("pre", {}, slot.starter));
  const box = element("div", { className: "answer coded" });
  box.append(element("div", { className: "cell_input" }, listing));
  box.dataset.open = "";
  if (key) box.dataset.check = URL.createObjectURL(new Blob([key]));
  return box;
}

/** The same markup as a chapter's exercise. */
function exercise({ cells: [statement, ...rest], key }, position) {
  const [answer, discussion] = rest.filter((cell) => cell.slot);
  const root = element("section", { className: "exercise" }, courseText(statement.source));
  Object.assign(root.dataset, { exercise: answer.slot.name, name: `Problem ${position + 1}` });
  root.append(answerBox(answer, key));
  if (!discussion) return root;
  const words = element("p", {}, "Your answer to the discussion question:");
  const part = element("div", { className: "discussion" }, words, answerBox(discussion));
  part.dataset.exercise = discussion.slot.name;
  part.dataset.name = `the discussion question of ${root.dataset.name}`;
  root.append(part);
  return root;
}

function askWho(root, handout) {
  const input = element("input", { required: true, autocomplete: "username" });
  const label = element("label", {}, "Your student number, login or full name", input);
  const status = element("p", { role: "alert" });
  const why = element("p", {}, "Each student has their own numbers in this assignment.");
  const form = element("form", { className: "sign-in" }, why, label);
  form.append(element("button", {}, "Open my copy"), status);
  root.replaceChildren(element("h1", {}, handout.title), form);
  input.focus();
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      if (problemsOf(handout, input.value)) resolve(input.value.trim());
      else status.textContent = NOT_LISTED;
    };
  });
}

async function showAssignment(root, packed, notebook) {
  const handout = await unpack(packed);
  const [name, link] = [`homework:${digest(packed)}`, `#assignment=${packed}`];
  const remember = (who) =>
    set(name, { format: 1, title: handout.title, link, who }).catch(() => {});
  let who = notebook?.metadata.sgdlln.who ?? (await get(name).catch(() => null))?.who ?? "";
  if (!problemsOf(handout, who)) who = await askWho(root, handout);
  await remember(who);
  history.replaceState(null, "", link);
  document.title = handout.title;

  const problems = problemsOf(handout, who);
  const progress = element("p", { className: "progress", role: "status" });
  const block = element("div", { className: "exercises" }, progress, ...problems.map(exercise));
  const status = element("p", { role: "status" });
  const download = button("Download my answers", async () => {
    status.textContent = await handIn(handout, problems, answers, { who, link });
  });
  const signOut = button("Not you?", () => remember("").then(() => location.reload()));
  root.replaceChildren(
    element("h1", {}, handout.title),
    who &&
      element("p", { className: "signed-in" }, `This copy has the numbers of ${who}. `, signOut),
    element("p", {}, KEPT, element("a", { href: location.pathname }, "open it here"), "."),
    block,
    element("div", { className: "hand-in" }, download, status),
    ...handout.closing.map((cell) => courseText(cell.source)),
  );
  const answers = wireExercises(root);
  if (notebook) await restore(notebook, problems, answers);
  fitWithin(root);
}

async function openFile(root, file) {
  const text = await file.text();
  const notebook = text.trimStart().startsWith("{") ? JSON.parse(text) : null;
  const own = notebook?.metadata?.sgdlln;
  if (own?.feedback) {
    const shown = (cell) => courseText(sourceOf(cell), new Map(attachmentsOf(cell)));
    root.replaceChildren(...notebook.cells.map(shown));
    return fitWithin(root);
  }
  const packed = packedIn(notebook ? (own?.link ?? "") : text);
  if (!packed) throw new Error(NOT_OURS);
  await showAssignment(root, packed, notebook);
}

export async function wireHomework(root) {
  const picker = root.querySelector("input");
  const complain = (error) => {
    const words = error instanceof SyntaxError ? NOT_OURS : error.message;
    root.querySelector("[role=alert]").textContent = words;
  };
  picker.onchange = () => openFile(root, picker.files[0]).catch(complain);
  addEventListener("hashchange", () => packedIn(location.hash) && location.reload());
  // On a slow connection, a file can be chosen before this script arrives.
  if (picker.files.length) return picker.onchange();

  const links = (await opened().catch(() => [])).map(({ title, link }) =>
    element("li", {}, element("a", { href: link }, title))
  );
  if (links.length) root.append(element("h2", {}, "Opened before"), element("ul", {}, ...links));
  const packed = packedIn(location.hash);
  if (packed) await showAssignment(root, packed).catch(complain);
}
