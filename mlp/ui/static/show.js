// Puts the server's values into the page, always as text.

export function fill(root, values) {
  for (const element of root.querySelectorAll("[data-text]")) {
    element.textContent = values[element.dataset.text] ?? "";
  }
  for (const image of root.querySelectorAll("[data-picture]")) {
    const source = values[image.dataset.picture];
    if (source && image.src !== source) image.src = source;
  }
}

// One copy of the template for each item. Copies are reused, so a tap on one is never lost.
export function repeat(container, template, items, show = fill) {
  while (container.children.length > items.length) container.lastElementChild.remove();
  while (container.children.length < items.length) {
    container.append(template.content.firstElementChild.cloneNode(true));
  }
  items.forEach((item, index) => show(container.children[index], item, index));
}

export function wireTabs(root, first, onOpen) {
  function show(tab) {
    for (const element of root.querySelectorAll("[data-tab]")) {
      const isOpen = element.dataset.tab === tab;
      if (element.role === "tab") element.ariaSelected = isOpen;
      else element.hidden = !isOpen;
    }
  }
  show(first);
  for (const button of root.querySelectorAll("[role=tab]")) {
    button.onclick = () => {
      show(button.dataset.tab);
      onOpen(button.dataset.tab);
    };
  }
}

// Each of a diagnosis's findings, with a button that opens the settings to try.
export function showFindings(root, findings, page) {
  const [list, template] = [".findings", ".finding-template"].map((s) => root.querySelector(s));
  repeat(list, template, findings, (element, finding) => {
    fill(element, finding);
    element.querySelector("button").onclick = () => page().setTriggerValue("go", finding.link);
  });
}

// The [layer, number] under the pointer, in a drawing of a lit network.
export function neuronAt({ target, clientX, clientY }) {
  const { layer, columns, rows } = target.dataset;
  if (!layer) return null;
  const box = target.getBoundingClientRect();
  const column = Math.floor(((clientX - box.left) / box.width) * columns);
  const row = Math.floor(((clientY - box.top) / box.height) * rows);
  return [Number(layer), row * columns + column];
}
