// The controls that step through a file. A review is a list of moments: a recording's guesses and
// then its end, or else the file's boards. A moment has a `title` and a `position`. A recording's
// has a `story` too, and a guess's has its `cell`.

const [list, earlier, later] = ["moment", "earlier", "later"].map((id) => document.getElementById(id));
let listed = null;

export function drawReview({ review, at }) {
  document.getElementById("review").hidden = !review;
  if (!review) return;
  if (listed !== review) list.replaceChildren(...(listed = review).map(({ title }) => new Option(title)));
  list.selectedIndex = at;
  // Not `disabled`, which would take the focus from the button that was just pressed.
  earlier.ariaDisabled = at === 0;
  later.ariaDisabled = at === review.length - 1;
}

// The moment that is on the board, unless an edit has made it another position.
export function momentShown({ review, at, position }) {
  const isSame = (name) => review[at].position[name] === position[name];
  return review && ["cols", "cells", "mines"].every(isSame) ? review[at] : null;
}

// Calls `choose` with the index of a moment.
export function listenToReview(choose) {
  const step = (by) => list.options[list.selectedIndex + by] && choose(list.selectedIndex + by);
  list.addEventListener("change", () => step(0));
  earlier.addEventListener("click", () => step(-1));
  later.addEventListener("click", () => step(1));
}
