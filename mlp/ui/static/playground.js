import { watchRun } from "./run_watcher.js";
import { fill, repeat } from "./show.js";

const REACH = 3;
const MOST_POINTS = 300;
const REPORT_MS = 1000;
const MOST_REPORTS = 8;
const SPACING = 0.25; // between the points that a drag leaves

export function mount(parent) {
  const root = parent.querySelector(".lab-playground");
  const find = (selector) => root.querySelector(selector);
  const edits = [];
  let page;
  let neuron = null;
  let brush = 0;
  let points = []; // as in the address: x_y_class
  let reportTimer;
  let lastPlaced = null; // while the pointer is down

  function question() {
    const link = page?.data.link && { ...page.data.link, points: points.join(" ") };
    return { link, neuron, edit: edits.shift() };
  }

  function showEditor(panel) {
    find(".editor").hidden = !panel;
    if (!panel) return;
    fill(find(".editor"), panel);
    repeat(find(".editor .weights"), find(".weight-template"), panel.weights, (label, weight, row) => {
      const input = label.querySelector("input");
      label.querySelector("span").textContent = weight.name;
      input.disabled = !panel.can_edit;
      if (input !== document.activeElement) input.value = weight.value;
      input.onchange = () => {
        find(".editor .lab-problem").hidden = true;
        edits.push([row, input.value]);
        run.interrupt();
      };
    });
  }

  function onFrame(frame, shown) {
    if (frame.error) Object.assign(find(".lab-problem"), { textContent: frame.error, hidden: false });
    if (frame.points) find(".regions .fill").innerHTML = frame.points;
    find(".plane image")?.setAttribute("href", shown.regions ?? "");
    if ("diagram" in frame) find(".diagram .fill").innerHTML = frame.diagram;
    if ("neuron" in frame) showEditor(frame.neuron);
    find(".brushes").hidden = !shown.is_own;
    find(".about-regions").hidden = shown.is_own;
    root.classList.toggle("placing", Boolean(shown.is_own));
  }

  function choose(next) {
    neuron = String(next) === String(neuron) ? null : next;
    run.interrupt();
  }

  function place(event) {
    const spot = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      find(".plane").getScreenCTM().inverse(),
    );
    const [x, y] = [spot.x, -spot.y].map((value) => (value * REACH) / 300);
    if (Math.max(Math.abs(x), Math.abs(y)) > REACH || points.length >= MOST_POINTS) return;
    if (Math.hypot(x - lastPlaced[0], y - lastPlaced[1]) < SPACING) return;
    lastPlaced = [x, y];
    points.push(`${x.toFixed(2)}_${y.toFixed(2)}_${brush}`);
    run.interrupt();
  }

  function keepPoints(next) {
    points = next;
    lastPlaced = null;
    report(MOST_REPORTS);
    run.interrupt();
  }

  // Streamlit can drop triggers that come in quick succession, so repeat it until the page agrees.
  function report(tries) {
    clearTimeout(reportTimer);
    page.setTriggerValue("report", points.join(" "));
    reportTimer = setTimeout(() => {
      const kept = (page.data.link?.points ?? "").split(" ").filter(Boolean);
      if (tries > 1 && !lastPlaced && kept.length !== points.length) report(tries - 1);
    }, REPORT_MS);
  }

  const plane = find(".regions .fill");
  plane.onpointerdown = (event) => {
    if (!root.classList.contains("placing")) return;
    plane.setPointerCapture(event.pointerId);
    lastPlaced = [Infinity, Infinity];
    place(event);
  };
  plane.onpointermove = (event) => lastPlaced && place(event);
  plane.onpointerup = plane.onpointercancel = () => lastPlaced && keepPoints(points);
  find(".undo").onclick = () => keepPoints(points.slice(0, -1));
  find(".clear").onclick = () => keepPoints([]);
  for (const button of root.querySelectorAll("[data-brush]")) {
    button.onclick = () => {
      brush = button.dataset.brush;
      for (const other of root.querySelectorAll("[data-brush]")) other.ariaPressed = other === button;
    };
  }
  find(".diagram .fill").onpointerdown = ({ target: { dataset } }) => {
    if (dataset.layer) choose([Number(dataset.layer), Number(dataset.number)]);
  };
  find(".editor .close").onclick = () => choose(null);

  const run = watchRun("playground", root, { question, onFrame });
  let pageVersion = "";

  return {
    update(component) {
      page = component;
      const kept = component.data.link?.points ?? "";
      if (kept !== pageVersion && !lastPlaced && !isAhead(kept)) points = kept.split(" ").filter(Boolean);
      pageVersion = kept;
      run.update(component);
      run.interrupt();
    },
    close() {
      clearTimeout(reportTimer);
      run.close();
    },
  };

  // Quick taps can be ahead of the page, which is then only catching up.
  function isAhead(kept) {
    const same = (a, b) => a.split("_").every((part, i) => Number(part) === Number(b.split("_")[i]));
    const theirs = kept.split(" ").filter(Boolean);
    return theirs.length > 0 && theirs.length < points.length && theirs.every((p, i) => same(p, points[i]));
  }
}
