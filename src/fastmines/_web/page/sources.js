// Positions that come from outside the page. A source is a File or a text, and the server reads it.
// A reading has a `position`, and may have `notes` on it, the `text` it came from, and a `review`.

import { request } from "./api.js";

const MOST_SHOWN_CHARACTERS = 100_000;
const AMOUNT = /^([a-z]+[ :=]+)*-?[\d.,]+ *%?( +[a-z]+)*$/i; // as "20%", "99 mines" or "Mines: 5"

// Whether a source is text that the box can hold, where it can be corrected.
export const fitsBox = (source) => typeof source === "string" && source.length <= MOST_SHOWN_CHARACTERS;

// The game's page hands a reading to the analysis page, which takes it as an edit to undo.
export function handOver(reading) {
  sessionStorage.setItem("reading", JSON.stringify(reading));
  location.assign("/analyse.html");
}

export function takeOver() {
  const reading = JSON.parse(sessionStorage.getItem("reading"));
  sessionStorage.removeItem("reading");
  return reading;
}

export async function readGame(id) {
  return { position: await request(`games/${id}/position`) };
}

// The server's notes follow the `notes` that are given.
export async function readSource(source, marks = "", notes = []) {
  const [blob, name] = source instanceof File ? [source, source.name] : [new Blob([source]), ""];
  const most = (await request("options")).most_file_bytes;
  if (blob.size > most) throw new Error(`That is too large: a file or a text may take ${most / 2 ** 20} MiB.`);
  const bytes = await blob.arrayBuffer().catch(() => {
    throw new Error(`${name} cannot be read: it is a folder, or it has changed since it was opened. Open a file.`);
  });
  const reading = await request(`files?${new URLSearchParams({ name, marks })}`, bytes);
  return { ...reading, notes: [...notes, ...reading.notes] };
}

// Whether a text is meant for the field that it lands in. If not, it replaces the whole position.
function isForField(field, text, isTyped) {
  const isOneLine = !text.trim().includes("\n");
  if (field.type === "number") return AMOUNT.test(text.trim());
  if (field.type !== "textarea") return field.type === "text" && isOneLine;
  // In the box it may be a correction: of a selection, or of a text that is being typed.
  return fitsBox(text) && (field.selectionStart < field.selectionEnd || (isTyped && isOneLine));
}

// Calls `take` with each source that is dropped or pasted, and with notes on what was passed over.
// `isTyped()` says whether the box has typing that has not been read.
export function listenForSources(take, isTyped = () => false) {
  function offer(event, data) {
    const text = data.getData("text/plain");
    // A spreadsheet copies a picture of its cells beside their text.
    const file = event.type === "paste" && text && data.files[0]?.type.startsWith("image/") ? null : data.files[0];
    if (!file && (!text || isForField(event.target, text, isTyped()))) return;
    event.preventDefault();
    const count = file ? data.files.length : 1;
    take(file ?? text, count > 1 ? [`Of the ${count} files, only ${file.name} was read. Drop one at a time.`] : []);
  }
  document.addEventListener("paste", (event) => offer(event, event.clipboardData));
  document.addEventListener("drop", (event) => offer(event, event.dataTransfer));
  document.addEventListener("dragover", (event) => event.preventDefault());
}
