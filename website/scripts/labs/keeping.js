// What a reader can take away from a lab: a link, the data and the picture.
import { button, div } from "../../../sgdlln/display/view/dom.js";
import { saveAs } from "../../../sgdlln/display/view/save.js";
import { causeOf } from "./frames.js";
import { linkTo } from "./link.js";

/** The row of buttons. They say how it went in the element `news`. */
export function keeping(lab, view, news) {
  const say = (text) => (news.textContent = text);

  async function share() {
    const link = linkTo(lab.name, lab.settings, lab.root.id);
    const what =
      lab.frames.source === null ? "this exact experiment" : "these settings, without your code";
    history.replaceState(history.state, "", link);
    try {
      await navigator.clipboard.writeText(link);
      say(`Copied a link to ${what}.`);
    } catch {
      say(`The address bar now holds a link to ${what}.`);
    }
  }

  // A frame is rounded and clipped for drawing, so the data come from Python.
  async function saveData() {
    try {
      const table = await lab.frames.ask("data", [lab.settings], (text) => say(`${text}…`));
      saveAs(`${lab.name}.csv`, "text/csv", table);
      say("");
    } catch (error) {
      say(`The data could not be computed (${causeOf(error)}).`);
    }
  }

  function savePicture() {
    if (lab.root.dataset.state === "ready") view.save(lab.name);
    else say("The picture for these settings is not drawn yet.");
  }

  const buttons = [
    button("Copy link", share),
    button("Save data", saveData),
    button("Save picture", savePicture),
  ];
  return div("sgdlln-buttons sgdlln-keeping", news, div("", ...buttons));
}
