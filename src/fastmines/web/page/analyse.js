// An editable position, which the server analyses after each change.

import { request, watchServer } from "./api.js";
import { Board } from "./board.js";
import { listenToKeys, listenToPointer } from "./input.js";
import { complain, say, setBusy, warn } from "./notices.js";
import { listenForPositions, readPosition, takeOver } from "./positions.js";
import { counted, ESTIMATES, named, suggestion } from "./wording.js";

const MOST_UNDOS = 500;
const MOST_SHOWN_BYTES = 100_000;
const EMPTY = { rows: 9, cols: 9, mines: 10, cells: "#".repeat(81) };
const SCORES = { endgame: "to win", "narrow search": "to win, at least", safety: "safe" };

const byId = (id) => document.getElementById(id);
const board = new Board(byId("board"));
const fields = byId("position").elements;
const sources = byId("source").elements;

// As the server takes it, but `mines` is null until it is known. An edit replaces it whole.
let position = JSON.parse(sessionStorage.getItem("position")) ?? EMPTY;
let mostSide = 0;
let isAnalysing = false;
let lastFile = null; // read again when the marks change
const past = [];

const percent = (chance) => `${(chance * 100).toFixed(1)}%`;

function drawCandidates(candidates) {
  const rows = candidates.map(({ cell, risk, progress, score, basis, forced, silent }) => {
    const row = document.createElement("tr");
    const place = row.insertCell().appendChild(document.createElement("button"));
    place.textContent = `${cell[0] + 1}, ${cell[1] + 1}`;
    place.setAttribute("aria-label", `${place.textContent}: go to ${named(cell)}`);
    place.addEventListener("click", () => board.moveCursor(...cell, { focusVisible: true }));
    const figure = basis in SCORES ? `${percent(score)} ${SCORES[basis]}` : `${score.toFixed(3)} over ${basis}`;
    const notes = `${forced ? ", forced 50/50" : ""}${silent ? ", tells nothing" : ""}`;
    for (const text of [percent(risk), progress === null ? "–" : percent(progress), figure + notes]) {
      row.insertCell().textContent = text;
    }
    return row;
  });
  byId("candidates").tBodies[0].replaceChildren(...rows);
  byId("guesses").hidden = !rows.length;
}

function drawAdvice(advice) {
  const { best, chances, exact, candidates } = advice;
  const proved = (chance) => chances.filter((other) => other === chance).length;
  board.draw(position.cells, chances, best ? board.markFor(best, chances[board.indexOf(best)]) : {});
  say(suggestion(advice, position));
  byId("proved").textContent = `Proved: ${counted(proved(0), "safe cell")} and ${counted(proved(1), "mine")}. ${
    exact ? "Each hidden cell shows its exact chance of a mine, in percent." : ESTIMATES
  }`;
  drawCandidates(candidates);
}

function drawFault(error) {
  board.draw(position.cells, null, error.cell ? { [board.indexOf(error.cell)]: "fault" } : {});
  fields.mines.setAttribute("aria-invalid", error.status !== 0 && !error.cell);
  complain(error);
  say("");
  byId("proved").textContent = "";
  drawCandidates([]);
}

// One request at a time, and only the latest position's answer is shown.
async function analyse() {
  if (isAnalysing) return;
  setBusy((isAnalysing = true));
  let asked, answer;
  while (asked !== position) {
    asked = position;
    if (asked.mines === null) answer = new Error("Fill in the total of mines, flagged ones included.");
    else answer = await request("analysis", asked).catch((error) => error);
  }
  if (answer instanceof Error) drawFault(answer);
  else drawAdvice(answer);
  setBusy((isAnalysing = false));
}

function show(next) {
  position = next;
  sessionStorage.setItem("position", JSON.stringify(position));
  if (board.rows !== position.rows || board.cols !== position.cols) board.resize(position.rows, position.cols);
  board.draw(position.cells, board.chances, {}); // the old odds stay until the new ones come
  for (const name of ["rows", "cols", "mines"]) {
    if (fields[name].valueAsNumber !== position[name]) fields[name].value = position[name] ?? "";
  }
  fields.trust_flags.checked = Boolean(position.trust_flags);
  fields.mines.setAttribute("aria-invalid", false);
  byId("undo").disabled = !past.length;
  complain(null);
  analyse();
}

function edit(change) {
  if (past.push(position) > MOST_UNDOS) past.shift();
  show({ ...position, ...change });
}

const undo = () => past.length && show(past.pop());

function paint(kind, cell) {
  const index = board.indexOf(cell);
  const { cells } = position;
  const brush = { open: byId("brushes").elements.brush.value, flag: "F", chord: cells[index] }[kind] ?? kind;
  // A second stroke of the same brush takes it off again, but typing is never a toggle.
  const letter = ["open", "flag"].includes(kind) && cells[index] === brush ? "#" : brush;
  if (letter !== cells[index]) edit({ cells: cells.slice(0, index) + letter + cells.slice(index + 1) });
}

function resize() {
  const [rows, cols] = [fields.rows.valueAsNumber, fields.cols.valueAsNumber];
  if (![rows, cols].every((size) => Number.isInteger(size) && size >= 1 && size <= mostSide)) {
    return complain(new Error(`Rows and columns must be from 1 to ${mostSide}.`));
  }
  const line = (row) => position.cells.slice(row * position.cols, (row + 1) * position.cols);
  edit({ rows, cols, cells: Array.from({ length: rows }, (_, row) => line(row).slice(0, cols).padEnd(cols, "#")).join("") });
}

async function load(coming) {
  try {
    edit(await coming);
    if (position.mines === null) fields.mines.focus();
  } catch (error) {
    complain(error);
  }
}

async function read(source) {
  lastFile = source instanceof File ? source : null;
  await load(readPosition(source, sources.marks.value));
}

async function take(source) {
  // Text is kept in its field, where it can be corrected.
  sources.text.value = source instanceof File || source.size > MOST_SHOWN_BYTES ? "" : await source.text();
  read(source);
}

const typed = Object.fromEntries([..."012345678#"].map((letter) => [letter, letter]));
listenToPointer(board, paint);
listenToKeys(board, paint, { ...typed, Enter: "open", " ": "open", f: "flag", Backspace: "#", Delete: "#" });
listenForPositions(take);
watchServer(() => false, warn);

fields.rows.addEventListener("change", resize);
fields.cols.addEventListener("change", resize);
fields.mines.addEventListener("input", () => edit({ mines: fields.mines.value ? fields.mines.valueAsNumber : null }));
fields.trust_flags.addEventListener("change", () => edit({ trust_flags: fields.trust_flags.checked }));
byId("undo").addEventListener("click", undo);
byId("clear").addEventListener("click", () => edit({ cells: "#".repeat(position.cells.length) }));
byId("from-game").hidden = !sessionStorage.getItem("game");
byId("from-game").addEventListener("click", () => load(request(`games/${sessionStorage.getItem("game")}/position`)));
byId("choose").addEventListener("click", () => sources.file.click());
sources.file.addEventListener("change", () => {
  if (sources.file.files[0]) take(sources.file.files[0]);
  sources.file.value = ""; // so that the same file can be chosen again
});
sources.text.addEventListener("input", (event) => {
  lastFile = null;
  if (/^insertFrom/.test(event.inputType)) byId("source").requestSubmit();
});
byId("source").addEventListener("submit", () => read(lastFile ?? new Blob([sources.text.value])));
document.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("keydown", (event) => {
  const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey);
  if (!isUndo || event.target.matches("textarea, [type=text], [type=number]")) return;
  event.preventDefault(); // the browser would undo the last typing too
  undo();
});

const handedOver = takeOver();
if (handedOver) load(handedOver);
else show(position);
request("options").then((options) => (mostSide = fields.rows.max = fields.cols.max = options.most_side), complain);
