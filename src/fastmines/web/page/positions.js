// Positions that come from outside the page. The server reads them.

import { request } from "./api.js";

// The game's page hands a position to the analysis page, which takes it as an edit to undo.
export function handOver(position) {
  sessionStorage.setItem("handed over", JSON.stringify(position));
  location.assign("/analyse.html");
}

export function takeOver() {
  const position = JSON.parse(sessionStorage.getItem("handed over"));
  sessionStorage.removeItem("handed over");
  return position;
}

// `source` is a File, or a Blob of text.
export async function readPosition(source, marks = "") {
  const most = (await request("options")).most_file_bytes;
  if (source.size > most) throw new Error(`That is too large: a position may take ${most / 2 ** 20} MiB.`);
  return request(`positions?${new URLSearchParams({ name: source.name ?? "", marks })}`, source);
}

// Calls `take` with a file or text that is dropped anywhere, or pasted outside a field.
export function listenForPositions(take) {
  function offer(event, data) {
    const text = data.getData("text/plain");
    // A spreadsheet copies a picture of its cells beside their text.
    const file = event.type === "paste" && text && data.files[0]?.type.startsWith("image/") ? null : data.files[0];
    const isForField = !file && event.target.matches?.("input:not([type=checkbox], [type=radio]), textarea");
    if (isForField || !(file || text)) return;
    event.preventDefault();
    take(file ?? new Blob([text]));
  }
  document.addEventListener("paste", (event) => offer(event, event.clipboardData));
  document.addEventListener("drop", (event) => offer(event, event.dataTransfer));
  document.addEventListener("dragover", (event) => event.preventDefault());
}
