// Streamlit calls this at every change of data or theme, and cleans up only once, at unmount.
const views = new WeakMap();

export default function (component) {
  const { parentElement, data } = component;
  if (!views.has(parentElement)) {
    const script = import(new URL(data.script, location.href));
    views.set(parentElement, script.then(({ mount }) => mount(parentElement, data)));
  }
  const view = views.get(parentElement);
  view.then(({ update }) => {
    update(component);
    parentElement.querySelector(".lab").classList.add("mounted");
  });
  return () => {
    views.delete(parentElement);
    view.then(({ close }) => close());
  };
}
