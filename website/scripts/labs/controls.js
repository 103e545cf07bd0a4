// A declared control as a form control. Each holds a position in its list of values.
import { element, span } from "../../../sgdlln/display/view/dom.js";

const KINDS = {
  slider({ label, values, texts }) {
    const input = element("input", {
      type: "range",
      min: 0,
      max: values.length - 1,
      ariaLabel: label,
    });
    const readout = element("span", { className: "sgdlln-value", ariaHidden: true });
    return {
      input,
      parts: [span("sgdlln-label", label), readout, input],
      read: () => input.valueAsNumber,
      write(position) {
        input.value = position;
        input.ariaValueText = readout.textContent = texts[position];
        input.style.setProperty("--filled", `${(100 * position) / (values.length - 1)}%`);
      },
    };
  },
  choice({ label, texts }) {
    const input = element("select", { ariaLabel: label }, ...texts.map((text) => new Option(text)));
    return {
      input,
      parts: [span("sgdlln-label", label), input],
      read: () => input.selectedIndex,
      write: (position) => (input.selectedIndex = position),
    };
  },
  toggle({ label }) {
    const input = element("input", { type: "checkbox" });
    return {
      input,
      parts: [input, span("sgdlln-label", label)],
      read: () => Number(input.checked),
      write: (position) => (input.checked = position === 1),
    };
  },
};

/** The element for a control, and `show(settings)` to bring it up to date. */
export function control(declared, onChange) {
  const { kind, name, values, onlyWhen } = declared;
  const { input, parts, read, write } = KINDS[kind](declared);
  input.name = name;
  let shown;
  input.oninput = () => {
    const position = read();
    const onward = position + Math.sign(position - shown);
    const goesOn = kind === "slider" && onward in values;
    onChange({ [name]: values[position] }, goesOn ? { [name]: values[onward] } : null);
  };
  return {
    element: element("label", { className: `sgdlln-control sgdlln-${kind}` }, ...parts),
    show(settings) {
      write(shown = values.indexOf(settings[name]));
      input.disabled = Object.entries(onlyWhen).some(
        ([other, when]) => !when.includes(settings[other]),
      );
    },
  };
}
