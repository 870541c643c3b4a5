// Turns the mouse, touch and the keyboard into `play(kind, [row, col])`.

const LONG_PRESS_MS = 400;
const DRAG_PIXELS = 10;
const PAGE_ROWS = 10;
const MIDDLE = 1;
const LEFT_AND_RIGHT = 3;

export function listenToPointer(board, play) {
  let press = null;
  const cellOf = (event) => event.target.closest("[role=gridcell]");
  const stopWaiting = () => clearTimeout(press?.timer);

  function act(kind, cell) {
    const place = board.placeOf(cell.index);
    board.moveCursor(...place, { preventScroll: true, focusVisible: false });
    play(kind, place);
  }

  // A long press or a chord is followed by a context menu or a click, which must not act again.
  function actOnce(kind, cell) {
    stopWaiting();
    if (cell && !press?.hasActed) act(kind, cell);
    if (press) press.hasActed = true;
  }

  board.element.addEventListener("pointerdown", (event) => {
    stopWaiting();
    press = { x: event.clientX, y: event.clientY, hasActed: false, isChord: false };
    if (event.pointerType !== "mouse" && event.button === 0) {
      press.timer = setTimeout(actOnce, LONG_PRESS_MS, "flag", cellOf(event));
    }
  });
  // A second button raises no pointer event, only a mouse event.
  board.element.addEventListener("mousedown", (event) => {
    if (event.button !== MIDDLE && event.buttons !== LEFT_AND_RIGHT) return;
    event.preventDefault(); // the middle button would scroll
    press = { hasActed: false, isChord: true };
  });
  board.element.addEventListener("mouseup", (event) => {
    if (!press?.isChord) return;
    event.preventDefault(); // or it would paste
    actOnce("chord", cellOf(event));
  });
  board.element.addEventListener("pointermove", (event) => {
    if (press && Math.hypot(event.clientX - press.x, event.clientY - press.y) > DRAG_PIXELS) {
      stopWaiting();
    }
  });
  for (const name of ["pointerup", "pointercancel", "pointerleave"]) {
    board.element.addEventListener(name, stopWaiting);
  }
  board.element.addEventListener("keydown", () => (press = null));
  board.element.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    if (!press?.isChord) actOnce("flag", cellOf(event));
  });
  board.element.addEventListener("click", (event) => {
    // A screen reader's click comes with no press.
    if (event.detail === 0) press = null;
    actOnce("open", cellOf(event));
    if (!press?.isChord) press = null;
  });
}

// `kinds` gives the kind of move that each key makes.
export function listenToKeys(board, play, kinds) {
  board.element.addEventListener("keydown", (event) => {
    const [row, col] = board.placeOf(board.cursor);
    const target = {
      ArrowUp: [row - 1, col],
      ArrowDown: [row + 1, col],
      ArrowLeft: [row, col - 1],
      ArrowRight: [row, col + 1],
      PageUp: [row - PAGE_ROWS, col],
      PageDown: [row + PAGE_ROWS, col],
      Home: [row, 0],
      End: [row, board.cols],
    }[event.key];
    const kind = kinds[event.key] ?? kinds[event.key.toLowerCase()];
    if (event.ctrlKey || event.metaKey || event.altKey || !(target || kind)) return;
    event.preventDefault();
    if (target) board.moveCursor(...target);
    else if (!event.repeat) play(kind, [row, col]);
  });
}
