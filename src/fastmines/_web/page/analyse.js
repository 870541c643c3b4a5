// An editable position, which the server analyses after each change.

import { request, watchServer } from "./api.js";
import { Board } from "./board.js";
import { drawAdvice, drawFault } from "./findings.js";
import { listenToKeys, listenToNamedCells, listenToPointer } from "./input.js";
import { busyWith, complain, warn } from "./notices.js";
import { drawReview, listenToReview, momentShown } from "./review.js";
import { fitsBox, listenForSources, readGame, readSource, takeOver } from "./sources.js";
import { Undoable } from "./undo.js";

// A draft is all that the user has put in. Undo takes back any of it, and a reload keeps it.
const BLANK = {
  position: { rows: 9, cols: 9, mines: 10, cells: "#".repeat(81) }, // as the server takes it
  hasExampleTotal: true, // which a position that gives none must not inherit
  text: "",
  isTyped: false, // the text has typing that has not been read
  marks: "",
  notes: [], // on how the position was read
  review: null,
  at: 0, // in the review
};

const NO_TOTAL = "With no total, every layout that fits counts once. Fill in Mines for a real game’s odds.";

const byId = (id) => document.getElementById(id);
const board = new Board(byId("scroller"));
const controls = [...byId("position").elements, ...byId("source").elements];
const fields = Object.fromEntries(controls.map((control) => [control.name, control]));
const brush = byId("brushes").elements.brush;
const drafts = new Undoable({ ...BLANK, ...JSON.parse(sessionStorage.getItem("draft")) });

let shown = null; // the position on the board
let isAnalysing = false;
let shouldPoint = false; // at the cells of the next answer
let lastFile = null; // unless the user has given something else since
let lastLoad = null;

// Showing

// For an answer that marks no cell: the mine that was hit, or else the cursor.
const placeOfInterest = () => board.placeOf(shown.cells.includes("X") ? shown.cells.indexOf("X") : board.cursor);

// One request at a time, and only the latest position's answer is shown.
async function analyse() {
  if (isAnalysing) return;
  isAnalysing = true;
  let asked, answer;
  while (asked !== shown) answer = await request("analysis", (asked = shown)).catch((error) => error);
  const isFault = answer instanceof Error;
  const marked = (isFault ? drawFault : drawAdvice)(board, shown, answer, momentShown(drafts.present));
  fields.mines.ariaInvalid = isFault && answer.status === 400 && answer.details.total !== false;
  const { scrollY } = window;
  if (shouldPoint) {
    byId("card").scrollIntoView({ block: "nearest" });
    board.bringIntoView(marked.length ? marked : [placeOfInterest()]);
  }
  if (drafts.gesture instanceof Element) scrollTo(0, scrollY); // a field that is being typed in stays in view
  isAnalysing = shouldPoint = false;
}

function notesOn({ position, notes }) {
  const standing = [position.trust_flags && "Flags count as mines.", position.mines === null && NO_TOTAL];
  return [...notes, ...standing].filter(Boolean).join(" ");
}

// The field that is being typed in is left as it is.
function show(typing = null) {
  const draft = drafts.present;
  const { position } = draft;
  sessionStorage.setItem("draft", JSON.stringify(draft));
  for (const name of ["rows", "cols", "mines", "text", "marks"]) {
    const [field, value] = [fields[name], `${{ ...draft, ...position }[name] ?? ""}`];
    if (field !== typing && field.value !== value) field.value = value;
  }
  fields.trust_flags.checked = Boolean(position.trust_flags);
  byId("undo").disabled = !drafts.past.length;
  byId("redo").disabled = !drafts.future.length;
  if (byId("notes").textContent !== notesOn(draft)) byId("notes").textContent = notesOn(draft);
  drawReview(draft);
  if (position === shown) return;
  shown = position;
  if (board.rows !== position.rows || board.cols !== position.cols) {
    board.resize(position.rows, position.cols);
    shouldPoint = true;
  }
  board.draw(position.cells, board.chances, {}); // the old odds stay until the new ones come
  complain(null);
  busyWith(analyse());
}

// Editing

function edit(change, gesture) {
  drafts.change({ ...drafts.present, ...change }, gesture);
  show(gesture);
}

// An edit from outside the board. The answer may be anywhere on it, so it is brought into view.
function reshape(change, gesture, rest = {}) {
  shouldPoint = true;
  edit({ position: { ...shown, ...change }, ...rest }, gesture);
}

// The board never scrolls under a hand that is drawing on it.
function write(letter, places, gesture) {
  const letters = [...shown.cells];
  for (const place of places) letters[board.indexOf(place)] = letter;
  const cells = letters.join("");
  shouldPoint = false;
  if (cells !== shown.cells) edit({ position: { ...shown, cells } }, gesture);
}

const ink = () => (brush.value === "select" ? "" : brush.value);

// A click and the key that follows it on the same cell are one step: the click only chose the cell.
const choosing = (place) => `cell ${place}`;

function paint(kind, place) {
  const letter = { open: ink(), flag: "F" }[kind];
  if (!letter) return;
  const isErasing = shown.cells[board.indexOf(place)] === letter; // a second stroke takes it off again
  drafts.endGesture();
  write(isErasing ? "#" : letter, [place], kind === "open" ? choosing(place) : null);
}

function type(letter, place) {
  write(letter, [place], choosing(place));
  drafts.endGesture();
}

// From the board as it was before this typing, or the 1 on the way to 12 would cut it down.
function resize({ target: field }) {
  const { position: old } = drafts.before(field);
  const { rows, cols } = field.validity.valid ? { ...old, [field.name]: field.valueAsNumber } : old;
  const line = (_, row) => old.cells.slice(row * old.cols, (row + 1) * old.cols).slice(0, cols).padEnd(cols, "#");
  reshape({ rows, cols, cells: Array.from({ length: rows }, line).join("") }, field, { notes: [] });
  if (field.value && !field.validity.valid) complain(new Error(`Rows and columns must be from 1 to ${field.max}.`));
}

function turnTo(at) {
  const { position } = drafts.present.review[at];
  reshape({ ...position, mines: position.mines ?? shown.mines }, "review", { at });
}

function travel(direction) {
  const { text, at } = drafts.present;
  drafts[direction]();
  if (drafts.present.text !== text) keepFile(null);
  shouldPoint = drafts.present.at !== at;
  complain(null);
  show();
}

// Loading

// A position that has numbers is there to be checked, and a click should not write over them.
const chooseBrush = () => (brush.value = /[0-8]/.test(shown.cells) ? "select" : "1");

// A position that did not come as text empties the box, or Read would bring an older one back.
function adopt({ position, notes = [], review = null, text = "" }, gesture) {
  const kept = position.mines === null && !drafts.present.hasExampleTotal ? shown.mines : null;
  if (kept !== null) notes = [...notes, `It gives no total, so Mines stays at ${kept}.`];
  const rest = { hasExampleTotal: false, text, isTyped: false, notes, review, at: 0 };
  reshape({ ...position, mines: position.mines ?? kept }, gesture, rest);
  chooseBrush();
  if (shown.mines === null) fields.mines.focus({ preventScroll: true });
}

// A failure changes nothing, and neither does an answer that a later load has overtaken.
async function load(coming) {
  lastLoad = coming;
  try {
    const reading = await coming;
    if (lastLoad === coming) adopt(reading, coming);
  } catch (error) {
    if (lastLoad === coming) complain(error);
  }
}

function keepFile(file) {
  lastFile = file;
  byId("last-file").hidden = !file;
  byId("last-file").textContent = file ? `Read takes ${file.name} again, until you change the text above.` : "";
}

// A grid that is pasted in the box goes below a line such as "Mines: 5". Any other text it replaces.
function withTypedHeading(source) {
  const { text, isTyped } = drafts.present;
  const lines = text.trim().split("\n");
  const isHeading = isTyped && (lines.length === 1 || lines.every((line) => /[:=]/.test(line)));
  const isInBox = fitsBox(source) && document.activeElement === fields.text;
  return isHeading && isInBox ? [...lines, source].join("\n") : source;
}

// Text goes in the box at once, where it can be corrected while it is being read.
function take(source, notes = []) {
  const keepingBox = (reading) => (fitsBox(source) ? { ...reading, text: drafts.present.text } : reading);
  const coming = readSource(source, drafts.present.marks, notes).then(keepingBox);
  if (fitsBox(source) && source !== drafts.present.text) edit({ text: source, isTyped: false }, coming);
  keepFile(source instanceof File ? source : null);
  busyWith(load(coming));
}

// Wiring

const typed = Object.fromEntries([..."012345678#"].map((letter) => [letter, letter]));
const keys = { ...typed, Backspace: "#", Delete: "#", Enter: "open", " ": "open", f: "flag" };
listenToPointer(board, paint, (places, stroke) => ink() && write(ink(), places, stroke));
listenToKeys(board, (kind, place) => (kind in typed ? type : paint)(kind, place), keys);
listenToNamedCells(board);
listenForSources((source, notes) => take(withTypedHeading(source), notes), () => drafts.present.isTyped);
listenToReview(turnTo);
watchServer(({ trouble, options }) => {
  warn(trouble);
  if (!trouble && !board.chances) busyWith(analyse()); // the odds return with the server
  if (!options) return;
  for (const field of [fields.rows, fields.cols]) Object.assign(field, { max: options.most_side, disabled: false });
});

fields.rows.addEventListener("input", resize);
fields.cols.addEventListener("input", resize);
fields.mines.addEventListener("input", ({ target: field }) => {
  if (field.validity.badInput) return complain(new Error("Mines must be a whole number, or empty."));
  reshape({ mines: field.value ? field.valueAsNumber : null }, field, { notes: [], hasExampleTotal: false });
});
fields.mines.addEventListener("paste", (event) => {
  if (!/%\s*$/.test(event.clipboardData.getData("text/plain"))) return;
  event.preventDefault(); // the field would drop the sign
  complain(new Error("Mines takes the number of mines, not a rate."));
});
fields.trust_flags.addEventListener("change", () => reshape({ trust_flags: fields.trust_flags.checked }));
fields.marks.addEventListener("input", () => edit({ marks: fields.marks.value }, fields.marks));
fields.text.addEventListener("input", ({ inputType }) => {
  const isPasted = inputType?.startsWith("insertFrom");
  const isTyped = Boolean(fields.text.value) && (drafts.present.isTyped || !isPasted);
  edit({ text: fields.text.value, isTyped }, fields.text);
  keepFile(null);
  if (inputType === "insertLineBreak") drafts.endGesture();
  if (isPasted) take(fields.text.value);
});
for (const form of [byId("position"), byId("source")]) {
  form.addEventListener("focusout", ({ target }) => {
    if (drafts.gesture === target) drafts.endGesture();
    show(); // puts back a size that was left empty or refused
  });
}
byId("undo").addEventListener("click", () => travel("undo"));
byId("redo").addEventListener("click", () => travel("redo"));
byId("clear").addEventListener("click", () => {
  reshape({ cells: "#".repeat(shown.cells.length) }, null, { notes: [], review: null });
  chooseBrush();
});
byId("no-game").hidden = Boolean(sessionStorage.getItem("game"));
byId("from-game").disabled = !sessionStorage.getItem("game");
byId("from-game").addEventListener("click", () => {
  keepFile(null);
  busyWith(load(readGame(sessionStorage.getItem("game"))));
});
byId("choose").addEventListener("click", () => fields.file.click());
fields.file.addEventListener("change", () => {
  if (fields.file.files[0]) take(fields.file.files[0]);
  fields.file.value = ""; // so that the same file can be chosen again
});
byId("source").addEventListener("submit", () => take(lastFile ?? fields.text.value));
document.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("keydown", (event) => {
  const direction = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key?.toLowerCase()];
  if (!direction || !(event.ctrlKey || event.metaKey) || event.altKey) return;
  event.preventDefault(); // the browser would undo the last typing too
  travel(direction);
});

show();
chooseBrush();
const handedOver = takeOver();
if (handedOver) adopt(handedOver);
