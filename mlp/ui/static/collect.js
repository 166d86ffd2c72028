import { createPad } from "./pad.js";

// A canvas whose drawing is handed to the page, and wiped, when Add is pressed.
export function mount(parent) {
  const [clear, add] = parent.querySelectorAll("button");
  const pad = createPad(parent.querySelector("canvas"), () => (add.disabled = !pad.strokes().length));
  let page;

  clear.onclick = () => pad.replace([]);
  add.onclick = () => {
    page.setTriggerValue("report", pad.strokes());
    pad.replace([]);
  };

  return {
    update(component) {
      page = component;
      pad.paint();
    },
    close: pad.close,
  };
}
