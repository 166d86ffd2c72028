import { connect } from "./socket.js";

const GRACE_MS = 250; // after a click, the page's own rerun is usually on its way
const RETRY_MS = 2000; // a trigger is lost while Streamlit is reconnecting

// Reruns the page whenever its widgets were drawn for another state than the server is in.
export function watchState() {
  let page;
  let serverState;
  let timer;

  function compare(delay) {
    clearTimeout(timer);
    if (!page?.data.state || !serverState || serverState === page.data.state) return;
    timer = setTimeout(() => {
      page.setTriggerValue("stale", serverState);
      compare(RETRY_MS);
    }, delay);
  }

  return {
    onPage(component) {
      page = component;
      compare(GRACE_MS);
    },
    onServer(state) {
      if (state === serverState) return;
      serverState = state;
      compare(GRACE_MS);
    },
    close: () => clearTimeout(timer),
  };
}

// A view that shows nothing itself, and only keeps its page's widgets up to date.
export function followState(view, root, onLost) {
  const state = watchState();
  const server = connect(view, root, {
    question: () => ({}),
    onLost,
    onAnswer(answer) {
      state.onServer(answer.state);
      setTimeout(server.ask, GRACE_MS);
    },
  });
  return {
    update: state.onPage,
    close() {
      state.close();
      server.close();
    },
  };
}
