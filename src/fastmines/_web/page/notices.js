// The strip above the board. It stays in view, and grows only for a text that would not fit.

import { withCellButtons } from "./wording.js";

const SLOW_MS = 300;

const byId = (id) => document.getElementById(id);
let trouble = ""; // with the server
let complaint = ""; // about the last thing that was tried
let fault = ""; // in what the board shows
let text = "";
let isSlow = false;
let jobs = 0;
let timer = null;

// Rewriting the same words would have a screen reader say them again.
function write(element, words, isAboutBoard) {
  if (element.textContent !== words) element.replaceChildren(...(isAboutBoard ? withCellButtons(words) : [words]));
}

function draw() {
  write(byId("error"), trouble || complaint || fault, !(trouble || complaint));
  write(byId("message"), isSlow ? "Working…" : text, true);
  byId("dismiss").hidden = Boolean(trouble) || !complaint;
  // Whatever is scrolled into view must come to rest below the strip.
  document.documentElement.style.scrollPaddingTop = `${byId("notices").offsetHeight}px`;
}

export function say(words, { isFault = false } = {}) {
  [text, fault] = isFault ? ["", words] : [words, ""];
  draw();
}

// With no error, the last one is withdrawn. A server out of reach is for `warn` to tell.
export function complain(error) {
  complaint = !error || error.status === 0 ? "" : error.message;
  draw();
}

export function warn(words) {
  trouble = words;
  draw();
}

// Shows that the page is busy until this work, and all other, has ended. Quick work shows no sign.
export async function busyWith(work) {
  if (jobs++ === 0) timer = setTimeout(() => draw((isSlow = true)), SLOW_MS);
  byId("board").ariaBusy = true;
  try {
    return await work;
  } finally {
    if (--jobs === 0) {
      clearTimeout(timer);
      byId("board").ariaBusy = isSlow = false;
      draw();
    }
  }
}

byId("dismiss").addEventListener("click", () => complain(null));
document.addEventListener("keydown", (event) => event.key === "Escape" && complain(null));
