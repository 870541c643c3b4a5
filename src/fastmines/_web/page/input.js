// Turns the mouse, touch and the keyboard into `play(kind, [row, col])`.

const LONG_PRESS_MS = 400;
const DRAG_PIXELS = 10;
const PAGE_ROWS = 10;
const MIDDLE = 1; // as `button`
const LEFT = 1; // as `buttons`
const LEFT_AND_RIGHT = 3;

// The places on a straight line, as a quick drag skips some.
function line(from, to) {
  const steps = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]));
  const placeAt = (step) => from.map((start, axis) => Math.round(start + ((to[axis] - start) * step) / steps));
  return Array.from({ length: steps + 1 }, (_, step) => placeAt(step));
}

// `drag(places, stroke)` is called for each stretch of a drag, all with the same `stroke`.
export function listenToPointer(board, play, drag = null) {
  let press = null; // one that `isIdle` makes no move, however it goes on
  const cellOf = (event) => event.target.closest("[role=gridcell]");
  const stopWaiting = () => clearTimeout(press?.timer);

  function select(cell) {
    const place = board.placeOf(cell.index);
    board.setCursor(place).focus({ preventScroll: true, focusVisible: false });
    return place;
  }

  function dragTo(cell) {
    if (!cell || cell === press.dragged) return;
    drag(line(board.placeOf(press.dragged.index), select(cell)), press);
    Object.assign(press, { dragged: cell, hasActed: true });
  }

  // A long press or a chord is followed by a context menu or a click, which must not act again.
  function actOnce(kind, cell) {
    stopWaiting();
    if (cell && !press?.hasActed && !press?.isIdle) play(kind, select(cell));
    if (press) press.hasActed = true;
  }

  // A second finger, wherever it lands, makes a pinch of the press.
  document.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) return;
    stopWaiting();
    press = { isIdle: true };
  });
  board.element.addEventListener("pointerdown", (event) => {
    stopWaiting();
    const panel = document.querySelector(":popover-open");
    if (panel) {
      panel.hidePopover();
      press = { isIdle: true };
      return;
    }
    press = { x: event.clientX, y: event.clientY, hasActed: false, isChord: false };
    const [cell, isMouse] = [cellOf(event), event.pointerType === "mouse"];
    if (!isMouse && event.button === 0) press.timer = setTimeout(actOnce, LONG_PRESS_MS, "flag", cell);
    // A finger scrolls the board, unless it starts on the selected cell.
    if (drag && (isMouse || cell === document.activeElement)) press.dragged = cell;
  });
  // A second button raises no pointer event, only a mouse event.
  board.element.addEventListener("mousedown", (event) => {
    if (event.button !== MIDDLE && event.buttons !== LEFT_AND_RIGHT) return;
    event.preventDefault(); // the middle button would scroll
    press = { hasActed: false, isChord: true, isIdle: press?.isIdle };
  });
  board.element.addEventListener("mouseup", (event) => {
    if (!press?.isChord) return;
    event.preventDefault(); // or it would paste
    actOnce("chord", cellOf(event));
  });
  board.element.addEventListener("pointermove", (event) => {
    const { clientX: x, clientY: y } = event;
    if (!press || Math.hypot(x - press.x, y - press.y) <= DRAG_PIXELS) return;
    stopWaiting();
    // A touch's events all go to the cell where it began.
    if (press.dragged && event.buttons === LEFT) dragTo(document.elementFromPoint(x, y)?.closest("[role=gridcell]"));
  });
  for (const name of ["pointerup", "pointercancel", "pointerleave"]) {
    board.element.addEventListener(name, () => {
      stopWaiting();
      if (press) press.dragged = null;
    });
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

export function listenToNamedCells(board) {
  document.addEventListener("click", ({ target }) => target.matches(".cell-name") && board.goTo(target.place));
}

// `kinds` gives the kind of move that each key makes.
export function listenToKeys(board, play, kinds) {
  document.addEventListener("keydown", (event) => {
    // The arrows also lead to the board from anywhere that has no use for them.
    const isIdleArrow = event.key?.startsWith("Arrow") && event.target.matches("body, a, button, [type=checkbox]");
    if (!board.rows || !(isIdleArrow || board.element.contains(event.target))) return;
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
    if (target) board.goTo(target);
    else if (!event.repeat) play(kind, [row, col]);
  });
}
