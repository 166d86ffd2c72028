const RECONNECT_MS = 700;

// A line to the server with one question in flight. Questions asked meanwhile become one, which is
// worded by `question()` only when it is sent. Where the server holds a question until it has news,
// `interrupt` lets one more go, which makes it answer.
export function connect(view, root, { question, onAnswer, onLost }) {
  const address = new URL(`../live/${view}`, import.meta.url);
  address.protocol = address.protocol.replace("http", "ws");
  let socket;
  let inFlight = [];
  let owed = 0; // how many questions may be in flight for the next one to go
  let closed = false;

  function open() {
    if (closed) return;
    socket = new WebSocket(address);
    socket.onopen = () => {
      root.classList.remove("offline");
      inFlight = [];
      ask();
    };
    socket.onmessage = (event) => {
      const asked = inFlight.shift();
      onAnswer(JSON.parse(event.data), asked);
      send();
    };
    socket.onclose = () => {
      root.classList.add("offline");
      if (!closed) onLost?.();
      setTimeout(open, RECONNECT_MS);
    };
  }

  function send() {
    if (inFlight.length >= owed || socket.readyState !== WebSocket.OPEN) return;
    owed = 0;
    const asked = question();
    inFlight.push(asked);
    socket.send(asked instanceof Blob ? asked : JSON.stringify(asked));
  }

  function ask() {
    owed = Math.max(owed, 1);
    send();
  }

  function interrupt() {
    owed = 2;
    send();
  }

  open();
  return {
    ask,
    interrupt,
    close() {
      closed = true;
      socket.close();
    },
  };
}
