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
