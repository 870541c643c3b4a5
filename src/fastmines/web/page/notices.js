// The strip above the board. It has a fixed height and stays in view, and an error comes first.

const SLOW_MS = 300;

const error = document.getElementById("error");
const message = document.getElementById("message");
let complaint = "";
let trouble = "";
let text = "";
let isSlow = false;
let timer = null;

function draw() {
  // Rewriting the same words would have a screen reader say them again.
  const write = (element, words) => element.textContent === words || (element.textContent = words);
  write(error, trouble || complaint);
  write(message, isSlow ? "Working…" : text);
}

export function say(words) {
  text = words;
  draw();
}

// With no error, the last one is withdrawn.
export function complain(problem) {
  complaint = problem?.message ?? "";
  draw();
}

// Trouble with the server outlasts other errors.
export function warn(words) {
  trouble = words;
  draw();
}

// Quick work shows no sign.
export function setBusy(isBusy) {
  document.getElementById("board").setAttribute("aria-busy", isBusy);
  if (isBusy) {
    timer ??= setTimeout(() => draw((isSlow = true)), SLOW_MS);
  } else {
    clearTimeout(timer);
    [timer, isSlow] = [null, false];
    draw();
  }
}
