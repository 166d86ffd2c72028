const RECONNECT_MS = 700;

// A line to the server with one question in flight at most. Questions asked meanwhile become one,
// which is worded by `question()` only when it is sent.
export function connect(view, root, { question, onAnswer }) {
  const address = new URL(`../live/${view}`, import.meta.url);
  address.protocol = address.protocol.replace("http", "ws");
  let socket;
  let asked;
  let waiting = true;
  let askAgain = false;
  let closed = false;

  function open() {
    if (closed) return;
    socket = new WebSocket(address);
    socket.onopen = () => {
      root.classList.remove("offline");
      waiting = false;
      ask();
    };
    socket.onmessage = (event) => {
      waiting = false;
      onAnswer(JSON.parse(event.data), asked);
      if (askAgain) ask();
    };
    socket.onclose = () => {
      root.classList.add("offline");
      waiting = true;
      setTimeout(open, RECONNECT_MS);
    };
  }

  function ask() {
    askAgain = waiting;
    if (waiting || closed) return;
    waiting = true;
    asked = question();
    socket.send(asked instanceof Blob ? asked : JSON.stringify(asked));
  }

  open();
  return {
    ask,
    close() {
      closed = true;
      socket.close();
    },
  };
}
