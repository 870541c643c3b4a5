// Ties the page to one game on the server, which holds all the rules.

import { request, watchServer } from "./api.js";
import { Board } from "./board.js";
import { claim, savedGame, saveGame } from "./history.js";
import { listenToKeys, listenToPointer } from "./input.js";
import { complain, say, setBusy, warn } from "./notices.js";
import { handOver, listenForPositions, readPosition } from "./positions.js";
import * as settings from "./settings.js";
import { counted, ESTIMATES, suggestion } from "./wording.js";

const byId = (id) => document.getElementById(id);
const board = new Board(byId("board"));

let id = null;
let state = null;
let receivedAt = 0;
let advice = null; // for this state, if it has been fetched; after a loss, the review
let wantsHint = false;
let wantsOdds = sessionStorage.getItem("odds") === "true";
let isAdvising = false;
let isCutOff = false;
let hasSetAside = false; // an unfinished game, just now
let queue = Promise.resolve();
let waiting = 0;

// Each task starts when the one before has ended, so fast clicks apply in order.
function inOrder(task) {
  setBusy(++waiting > 0);
  queue = queue
    .then(task)
    .catch(complain)
    .then(() => setBusy(--waiting > 0));
}

const hasBegun = () => /[0-8X]/.test(state.cells);

function introduction() {
  const parts = [`${state.rows}×${state.cols} with ${counted(state.mines, "mine")}.`];
  if (state.no_guess) parts.push("No guess is needed.");
  if (state.no_guess === "repair") parts.push("Mines were moved to make it so.");
  if (state.file && !hasBegun()) parts.push("The file fixes them, so the first click can hit one. Hint shows a safe start.");
  if (hasSetAside) parts.push("The browser’s Back returns to your last game.");
  return parts.join(" ");
}

function message() {
  if (state.status === "lost") return `You hit a mine. ${advice?.reason ?? ""}`.trim();
  if (state.status === "won") {
    const speed = state.speed === null ? "" : `, at ${state.speed.toFixed(2)} 3BV/s`;
    return `You won in ${state.seconds.toFixed(2)} s. 3BV ${state.bbbv}${speed}. 3BV is the fewest clicks that clear the board.`;
  }
  if (wantsHint) return advice ? suggestion(advice, state) : "Thinking…";
  if (!wantsOdds || hasSetAside || !hasBegun()) return introduction();
  return advice?.exact === false ? ESTIMATES : "Each hidden cell shows its exact chance of a mine, in percent.";
}

function drawClock() {
  if (!state || isCutOff) return;
  const running = state.running ? (performance.now() - receivedAt) / 1000 : 0;
  const seconds = Math.floor(state.seconds + running);
  byId("clock").textContent = `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
}

function marks() {
  if (state.status === "lost" && advice && advice.verdict !== "unlucky") return board.markFor(advice.best, advice.best_risk);
  return wantsHint && advice?.chances ? board.markFor(advice.best, advice.chances[board.indexOf(advice.best)]) : {};
}

function draw() {
  board.draw(state.cells, wantsOdds ? advice?.chances : null, marks());
  document.body.dataset.status = state.status;
  byId("mines-left").textContent = state.mines_left;
  byId("hint").disabled = state.status !== "playing";
  byId("odds").setAttribute("aria-pressed", wantsOdds);
  byId("study").hidden = state.status !== "lost";
  byId("sharing").hidden = true;
  say(message());
  drawClock();
}

function show(next) {
  [state, receivedAt, advice, wantsHint] = [next, performance.now(), null, false];
  complain(null);
  draw();
  fetchAdvice();
}

// Outside the queue, so that a slow answer never holds up a click.
async function fetchAdvice() {
  if (isAdvising) return;
  isAdvising = true;
  const route = () => ({ playing: (wantsHint || wantsOdds) && "advice", lost: "review" })[state.status];
  while (!advice && route()) {
    const asked = state;
    const answer = await request(`games/${id}/${route()}`).catch((error) => error);
    if (state !== asked) continue;
    if (answer instanceof Error) {
      // A refusal means that a move has just ended the game.
      if (answer.status !== 400) complain(answer);
      wantsHint = false;
      draw();
      break;
    }
    advice = answer;
    draw();
    if (wantsHint) board.moveCursor(...advice.best);
  }
  isAdvising = false;
}

function adopt(game, keepLast = false) {
  const hadFocus = board.element.contains(document.activeElement);
  [id, hasSetAside] = [game.id, keepLast];
  saveGame(id, keepLast);
  board.resize(game.rows, game.cols);
  show(game);
  if (hadFocus) board.moveCursor(0, 0);
}

async function create(path, body, keepLast) {
  const game = await request(path, body);
  await claim(game.id);
  adopt(game, keepLast);
}

async function resume(saved) {
  try {
    if (!saved) await create("games", {});
    else if (await claim(saved)) adopt({ id: saved, ...(await request(`games/${saved}`)) });
    else await create(`games/${saved}/copy`, {});
  } catch (error) {
    if (error.status !== 404) throw error;
    await create("games", {});
    complain(new Error("Your game has expired, so this is a new one."));
  }
  settings.reflect(state);
}

async function arrive() {
  settings.offer(await request("options"));
  const linked = settings.fromLink(location.search);
  if (!linked) return resume(savedGame());
  try {
    await create("games", linked);
    settings.reflect(state);
  } catch (error) {
    await resume(savedGame());
    throw new Error(`That link does not work. ${error.message}`);
  }
}

function play(kind, cell) {
  const clicked = id;
  inOrder(async () => {
    if (id !== clicked || state.status !== "playing") return;
    const next = await request(`games/${id}/moves`, { kind, cell });
    hasSetAside = false;
    show(next);
  });
}

function askFor(change) {
  inOrder(() => {
    if (!state) return;
    change();
    sessionStorage.setItem("odds", wantsOdds);
    complain(null);
    draw();
    if (wantsHint && advice) board.moveCursor(...advice.best);
    fetchAdvice();
  });
}

async function share() {
  const { link } = await request(`games/${id}/link`);
  complain(null);
  byId("sharing").hidden = false;
  Object.assign(byId("link"), { value: location.origin + link }).select();
  navigator.clipboard?.writeText(byId("link").value).catch(() => {});
}

async function startAgain() {
  await create("games", settings.fromForm(), state?.status === "playing" && hasBegun());
  settings.remember(state);
}

listenToPointer(board, play);
listenToKeys(board, play, { Enter: "open", " ": "open", f: "flag" });
listenForPositions((source) => inOrder(() => readPosition(source).then(handOver)));
setInterval(drawClock, 200);
watchServer(
  () => state?.running,
  (trouble) => {
    isCutOff = Boolean(trouble);
    warn(trouble);
  },
);

byId("hint").addEventListener("click", () => askFor(() => (wantsHint = state.status === "playing")));
byId("odds").addEventListener("click", () => askFor(() => (wantsOdds = !wantsOdds)));
byId("share").addEventListener("click", () => inOrder(share));
byId("study").addEventListener("click", () => inOrder(() => request(`games/${id}/position`).then(handOver)));
byId("settings").addEventListener("submit", (event) => {
  event.preventDefault();
  inOrder(startAgain);
});
addEventListener("popstate", ({ state: entry }) => inOrder(() => entry?.game && entry.game !== id && resume(entry.game)));
// No field on this page takes letters, so the shortcuts work everywhere.
document.addEventListener("keydown", (event) => {
  const button = { h: "#hint", p: "#odds", n: "#settings button" }[event.key?.toLowerCase()];
  if (!button || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  event.preventDefault();
  document.querySelector(button).click();
});

inOrder(arrive);
