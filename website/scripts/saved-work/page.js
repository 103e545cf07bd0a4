// The page that exports the reader's saved work, and imports another browser's.
import { saveAs } from "../../../sgdlln/display/view/save.js";
import { gather, restore } from "./archive.js";

const KINDS = {
  answer: "answer",
  cell: "edited cell",
  lab: "edited lab",
  prediction: "prediction",
  photograph: "photograph",
  homework: "assignment",
};

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function describe({ entries, database }) {
  const names = Object.keys({ ...entries, ...database });
  const parts = Object.entries(KINDS).flatMap(([kind, noun]) => {
    const count = names.filter((name) => name.startsWith(`${kind}:`)).length;
    return count ? [counted(count, noun)] : [];
  });
  return `This browser holds ${new Intl.ListFormat("en-GB").format(parts) || "no work yet"}.`;
}

function outcome({ unsaved, differing }) {
  if (unsaved) {
    return `This browser's storage is off or full, and refused ${
      counted(unsaved, "item")
    }. Keep the file.`;
  }
  const both = ` Both versions of ${counted(differing, "text")} are kept: see “Earlier versions”.`;
  return `Imported.${differing ? both : ""}`;
}

export function wireSavedWork(root) {
  const [picker, holdings, status] = ["input", ".holdings", "[role=status]"].map((part) =>
    root.querySelector(part)
  );
  const complain = (action) => (error) => {
    status.textContent = `Nothing was ${action}. ${error.message}`;
  };
  const showHoldings = async () => (holdings.textContent = describe(await gather()));

  async function exportWork() {
    const name = `sgdlln-work-${new Date().toISOString().slice(0, 10)}.json`;
    saveAs(name, "application/json", JSON.stringify(await gather()));
    status.textContent = `Exported as ${name}.`;
  }

  async function importWork(file) {
    status.textContent = "Importing…";
    status.textContent = outcome(await restore(file));
  }

  root.querySelector("button").onclick = () => exportWork().catch(complain("exported"));
  picker.onchange = async () => {
    await importWork(picker.files[0]).catch(complain("imported"));
    picker.value = "";
    await showHoldings();
  };
  // On a slow connection, a file can be chosen before this script arrives.
  (picker.files.length ? picker.onchange() : showHoldings()).catch(complain("read"));
}
