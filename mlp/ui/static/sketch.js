import { createPad } from "./pad.js";

// A small canvas that hands its strokes to the page whenever the pen lifts.
export function mount(parent) {
  const canvas = parent.querySelector("canvas");
  const pad = createPad(canvas, () => {});
  let page;
  const report = () => page.setTriggerValue("report", pad.strokes());

  canvas.addEventListener("pointerup", report);
  parent.querySelector("button").onclick = () => {
    pad.replace([]);
    report();
  };

  return {
    update(component) {
      if (!page) pad.replace(component.data.strokes);
      page = component;
      pad.paint();
    },
    close: pad.close,
  };
}
