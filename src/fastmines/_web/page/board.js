// Draws the cells that the server sends. Only those that changed are touched.

const LOOKS = {
  "#": { style: "hidden", text: "", label: "hidden" },
  F: { style: "flag", text: "", label: "flagged" },
  X: { style: "exploded", text: "", label: "exploded mine" },
  "*": { style: "mine", text: "", label: "mine" },
  W: { style: "wrong", text: "", label: "wrong flag" },
  0: { style: "blank", text: "", label: "blank" },
};
for (let n = 1; n <= 8; n++) LOOKS[n] = { style: `n${n}`, text: `${n}`, label: `${n}` };

const MARKS = {
  proved: "suggested, safe",
  guess: "suggested guess",
  start: "a possible start",
  proof: "part of the proof",
  fault: "at fault",
  played: "the player’s guess",
};

// The marks that suggest a cell with this chance of a mine, and the numbers that prove it safe.
export function suggesting(place, risk, proof) {
  return place ? { [risk > 0 ? "guess" : "proved"]: [place], proof: proof?.numbers ?? [] } : {};
}

// Only a proof shows as 0 or 100.
function percent(chance) {
  if (chance === 0 || chance === 1) return chance * 100;
  return Math.min(Math.max(Math.round(chance * 100), 1), 99);
}

function numberLines(ruler, count) {
  const label = (_, at) => Object.assign(document.createElement("span"), { textContent: at + 1 });
  ruler.replaceChildren(...Array.from({ length: count }, label));
}

export class Board {
  // `scroller` holds the grid, and a ruler for its rows and one for its columns.
  constructor(scroller) {
    this.scroller = scroller;
    this.element = scroller.querySelector("[role=grid]");
    this.rows = this.cols = this.cursor = 0;
    this.cells = [];
    this.drawn = [];
    this.chances = null;
  }

  resize(rows, cols) {
    Object.assign(this, { rows, cols, cells: [], drawn: [], chances: null, cursor: 0 });
    const lines = Array.from({ length: rows }, () => {
      const line = document.createElement("div");
      line.setAttribute("role", "row");
      for (let col = 0; col < cols; col++) {
        const cell = line.appendChild(document.createElement("span"));
        cell.setAttribute("role", "gridcell");
        cell.index = this.cells.push(cell) - 1;
      }
      return line;
    });
    this.cells[0].tabIndex = 0;
    this.scroller.style.setProperty("--rows", rows);
    this.scroller.style.setProperty("--cols", cols);
    this.element.replaceChildren(...lines);
    numberLines(this.scroller.querySelector("#row-numbers"), rows);
    numberLines(this.scroller.querySelector("#col-numbers"), cols);
  }

  placeOf(index) {
    return [Math.floor(index / this.cols), index % this.cols];
  }

  indexOf([row, col]) {
    return row * this.cols + col;
  }

  // `chances` is by cell, or null. `marks` lists places under keys of MARKS, and the first key wins.
  draw(letters, chances, marks) {
    this.chances = chances;
    const markAt = [];
    for (const [mark, places] of Object.entries(marks)) {
      for (const place of places) markAt[this.indexOf(place)] ??= mark;
    }
    this.cells.forEach((cell, index) => {
      const odds = isNaN(letters[index]) && chances?.[index] >= 0 ? percent(chances[index]) : null;
      const mark = markAt[index];
      const key = `${letters[index]} ${odds} ${mark}`;
      if (this.drawn[index] === key) return;
      this.drawn[index] = key;
      let { style, text, label } = LOOKS[letters[index]];
      if (odds !== null) {
        [style, text, label] = [`${style} odds`, `${odds}`, `${label}, ${odds}% chance of a mine`];
        cell.style.setProperty("--hue", 140 * (1 - Math.sqrt(odds / 100)));
      }
      if (mark) [style, label] = [`${style} ${mark}`, `${label}, ${MARKS[mark]}`];
      const [row, col] = this.placeOf(index);
      cell.className = style;
      cell.textContent = text;
      cell.setAttribute("aria-label", `Row ${row + 1}, column ${col + 1}: ${label}`);
    });
  }

  // Scrolls as little as it can. The first place wins, and those too far from it are left out.
  bringIntoView(places) {
    if (!places.length) return;
    const frame = [this.scroller.clientHeight, this.scroller.clientWidth];
    const reach = frame.map((pixels) => pixels / this.cells[0].offsetWidth - 2); // in cells, less one and a ruler
    const isNear = (place) => place.every((at, axis) => Math.abs(at - places[0][axis]) <= reach[axis]);
    for (const place of [places[0], ...places.filter(isNear)].toReversed()) {
      this.cells[this.indexOf(place)].scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }

  centreOn(place) {
    const [cell, frame] = [this.cells[this.indexOf(place)], this.scroller].map((part) => part.getBoundingClientRect());
    this.scroller.scrollBy(cell.x - frame.x - frame.width / 2, cell.y - frame.y - frame.height / 2);
    this.bringIntoView([place]);
  }

  // One cell at a time is in the tab order. Returns that cell.
  setCursor([row, col]) {
    const within = (value, size) => Math.min(Math.max(value, 0), size - 1);
    const previous = this.cells[this.cursor];
    this.cursor = this.indexOf([within(row, this.rows), within(col, this.cols)]);
    const cell = this.cells[this.cursor];
    cell.tabIndex = 0;
    if (previous !== cell) previous.removeAttribute("tabindex");
    return cell;
  }

  // Moves the cursor, the focus and the view.
  goTo(place) {
    this.setCursor(place).focus({ preventScroll: true, focusVisible: true });
    this.bringIntoView([this.placeOf(this.cursor)]);
  }
}
