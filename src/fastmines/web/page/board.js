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

const MARKS = { proved: "suggested, safe", guess: "suggested guess", fault: "at fault" };

// Only a proof shows as 0 or 100.
function percent(chance) {
  if (chance === 0 || chance === 1) return chance * 100;
  return Math.min(Math.max(Math.round(chance * 100), 1), 99);
}

export class Board {
  constructor(element) {
    this.element = element;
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
    this.element.style.setProperty("--rows", rows);
    this.element.style.setProperty("--cols", cols);
    this.element.replaceChildren(...lines);
  }

  placeOf(index) {
    return [Math.floor(index / this.cols), index % this.cols];
  }

  indexOf([row, col]) {
    return row * this.cols + col;
  }

  // The marks that suggest a cell with this chance of a mine.
  markFor(place, chance) {
    return { [this.indexOf(place)]: chance > 0 ? "guess" : "proved" };
  }

  // `chances` is by cell, or null; `marks` has a key of MARKS for some indices.
  draw(letters, chances, marks) {
    this.chances = chances;
    this.cells.forEach((cell, index) => {
      const odds = letters[index] === "#" && chances?.[index] >= 0 ? percent(chances[index]) : null;
      const mark = marks[index];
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

  // One cell at a time is in the tab order.
  moveCursor(row, col, options) {
    const within = (value, size) => Math.min(Math.max(value, 0), size - 1);
    const previous = this.cells[this.cursor];
    this.cursor = within(row, this.rows) * this.cols + within(col, this.cols);
    const cell = this.cells[this.cursor];
    cell.tabIndex = 0;
    cell.focus(options);
    if (previous !== cell) previous.removeAttribute("tabindex");
  }
}
