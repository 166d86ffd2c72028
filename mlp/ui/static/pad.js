// Captures strokes by mouse, pen or finger. Points are in a fixed box, whatever the screen.
const BOX_WIDTH = 500;
const PEN_WIDTH = 12;
const SHORTEST_MOVE = 1.5;

export function createPad(canvas, onChange) {
  let strokes = [];
  let pointer = null;
  const undoStack = [];
  const resizing = new ResizeObserver(paint);
  resizing.observe(canvas);

  function paint() {
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(canvas.width / BOX_WIDTH, canvas.width / BOX_WIDTH);
    pen.strokeStyle = getComputedStyle(canvas).color;
    pen.lineWidth = PEN_WIDTH;
    pen.lineCap = pen.lineJoin = "round";
    pen.beginPath();
    for (const stroke of strokes) {
      pen.moveTo(stroke[0][0] - 0.01, stroke[0][1]); // so that a tap leaves a dot
      for (const [x, y] of stroke) pen.lineTo(x, y);
    }
    pen.stroke();
  }

  function pointOf(event) {
    const box = canvas.getBoundingClientRect();
    const within = (value, most) => Math.min(Math.max(value, 0), most);
    return [within(event.clientX - box.left, box.width), within(event.clientY - box.top, box.height)]
      .map((value) => Math.round((value * BOX_WIDTH * 10) / box.width) / 10);
  }

  function changed() {
    paint();
    onChange();
  }

  function replaceStrokes(next) {
    undoStack.push(strokes);
    strokes = next;
    changed();
  }

  canvas.onpointerdown = (event) => {
    if (pointer !== null || event.button !== 0) return; // a second finger, or a resting palm
    pointer = event.pointerId;
    canvas.setPointerCapture(pointer);
    replaceStrokes([...strokes, [pointOf(event)]]);
  };
  canvas.onpointermove = (event) => {
    if (event.pointerId !== pointer) return;
    const stroke = strokes.at(-1);
    const moves = event.getCoalescedEvents?.() ?? [];
    for (const [x, y] of (moves.length ? moves : [event]).map(pointOf)) {
      const [lastX, lastY] = stroke.at(-1);
      if (Math.hypot(x - lastX, y - lastY) >= SHORTEST_MOVE) stroke.push([x, y]);
    }
    changed();
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (event.pointerId !== pointer) return;
    pointer = null;
    onChange();
  };

  return {
    paint,
    strokes: () => strokes,
    isDown: () => pointer !== null,
    canUndo: () => undoStack.length > 0,
    replace(next) {
      pointer = null;
      replaceStrokes(next);
    },
    undo() {
      pointer = null;
      strokes = undoStack.pop() ?? strokes;
      changed();
    },
    close: () => resizing.disconnect(),
  };
}
