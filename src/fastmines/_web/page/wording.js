// Phrases that both pages use.

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const named = ([row, col]) => `row ${row + 1}, column ${col + 1}`;

export const ESTIMATES = "This position is too tangled to count, so its risks are estimates.";

// `listenToNamedCells` makes it lead to its cell.
export function cellButton(place, text = named(place)) {
  return Object.assign(document.createElement("button"), { className: "cell-name", textContent: text, place });
}

// The pieces of a text, with a button for each cell that it names.
export function withCellButtons(text) {
  const button = (name) => cellButton(name.match(/\d+/g).map((number) => number - 1), name);
  return text.split(/(row \d+, column \d+)/i).map((piece, at) => (at % 2 ? button(piece) : piece));
}

// What to do about the best cell, given the position's `cells` and `cols`.
export function suggestion({ best, reason, chances }, { cells, cols }) {
  if (!best) return reason;
  const index = best[0] * cols + best[1];
  const isGuess = chances[index] > 0;
  if (cells[index] !== "F") return `${isGuess ? "A guess is due. Try" : "Open"} ${named(best)}. ${reason}`;
  if (isGuess) return `A guess is due. Remove the flag at ${named(best)}, and try that cell. ${reason}`;
  return `The flag at ${named(best)} is wrong. Remove it, and open that cell. ${reason}`;
}
