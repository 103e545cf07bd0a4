// A lab over the whole screen, enlarged to be read across a room.
import { button, element } from "../../../sgdlln/display/view/dom.js";
import "./filling.css";

// The least room in which a lab's controls, plots and summary all fit.
const [WIDTH, HEIGHT] = [900, 540];

export function fullScreenButton(root) {
  const dialog = element("dialog", { className: "sgdlln-full-screen", ariaLabel: root.ariaLabel });
  const toggle = button("Full screen", () => (dialog.open ? dialog.close() : open()));
  let tookScreen = false;

  function enlarge() {
    const scale = Math.max(1, Math.min(innerWidth / WIDTH, innerHeight / HEIGHT));
    dialog.style.setProperty("--scale", scale);
  }
  const leftScreen = () => document.fullscreenElement || dialog.close();

  async function open() {
    // Where the browser refuses, as on an iPhone, the lab fills the window.
    tookScreen = document.fullscreenEnabled && !document.fullscreenElement;
    if (tookScreen) await document.documentElement.requestFullscreen().catch(() => {});
    root.before(dialog);
    dialog.append(root);
    document.documentElement.classList.add("sgdlln-covered");
    enlarge();
    dialog.showModal();
    toggle.textContent = "Close";
    toggle.focus();
    addEventListener("resize", enlarge);
    document.addEventListener("fullscreenchange", leftScreen);
  }

  dialog.onclose = async () => {
    removeEventListener("resize", enlarge);
    document.removeEventListener("fullscreenchange", leftScreen);
    dialog.replaceWith(root);
    document.documentElement.classList.remove("sgdlln-covered");
    toggle.textContent = "Full screen";
    if (tookScreen && document.fullscreenElement) await document.exitFullscreen();
    toggle.focus();
  };
  // The keys are not for the slides underneath.
  dialog.onkeydown = (event) => event.stopPropagation();
  return toggle;
}
