// Ties the page to one game on the server, which holds all the rules.

import { checkServer, EXPIRED, request, watchServer } from "./api.js";
import { Board, suggesting } from "./board.js";
import { claim, savedGame, saveGame } from "./history.js";
import { listenToKeys, listenToNamedCells, listenToPointer } from "./input.js";
import { busyWith, complain, say, warn } from "./notices.js";
import * as settings from "./settings.js";
import { fitsBox, handOver, listenForSources, readGame, readSource } from "./sources.js";
import { counted, ESTIMATES, named, suggestion } from "./wording.js";

const byId = (id) => document.getElementById(id);
const board = new Board(byId("scroller"));

let id = null;
let state = null; // as the server sent it, until its status becomes "expired"
let receivedAt = 0;
let advice = null; // for this state, if it has been fetched; after a loss, the review
let wantsHint = false;
let wantsOdds = sessionStorage.getItem("odds") === "true";
let isAdvising = false;
let isCutOff = false;
let hasSetAside = false; // an unfinished game, just now
let queue = Promise.resolve();

// Each task starts when the one before has ended, so fast clicks apply in order.
function inOrder(task) {
  queue = busyWith(queue.then(task).catch(fail));
}

function fail(error) {
  if (error.status === 404 && state?.status === "playing") expire();
  else complain(error);
}

const hasBegun = () => /[0-8X]/.test(state.cells);

function introduction() {
  const parts = [`${state.rows}×${state.cols} with ${counted(state.mines, "mine")}${state.file ? ", from the file" : ""}.`];
  if (state.no_guess) parts.push("No guess is needed.");
  if (state.no_guess === "repair") parts.push("Mines were moved to make it so.");
  if (state.file && !hasBegun()) parts.push("The file fixes them, so the first click can hit one. Hint shows a safe start.");
  if (state.starts) parts.push(`It can start only at a marked cell, such as ${named(state.starts[0])}.`);
  if (hasSetAside) parts.push("The browser’s Back returns to your last game.");
  return parts.join(" ");
}

function loss() {
  if (!advice) return "You hit a mine.";
  const [flag] = advice.wrong_flags;
  const cause = flag ? `The flag at ${named(flag)} was wrong, so your chord hit` : "You hit";
  return `${cause} a mine at ${named(advice.cell)}. ${advice.reason}`;
}

function message() {
  if (state.status === "expired") return `${EXPIRED} Start a new game.`;
  if (state.status === "lost") return loss();
  if (state.status === "won") {
    const speed = state.speed === null ? "" : `, at ${state.speed.toFixed(2)} 3BV/s`;
    return `You won in ${state.seconds.toFixed(2)} s. 3BV ${state.bbbv}${speed}. 3BV is the fewest clicks that clear the board.`;
  }
  if (wantsHint && !advice) return "Thinking…";
  if (wantsHint) return advice.exact ? suggestion(advice, state) : `${suggestion(advice, state)} ${ESTIMATES}`;
  if (!wantsOdds || hasSetAside || !hasBegun()) return introduction();
  return advice?.exact === false ? ESTIMATES : "Each hidden cell shows its exact chance of a mine, in percent.";
}

function drawClock() {
  if (!state || isCutOff || state.status === "expired") return;
  const running = state.running ? (performance.now() - receivedAt) / 1000 : 0;
  const seconds = Math.floor(state.seconds + running);
  byId("clock").textContent = `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
}

function marks() {
  if (advice?.verdict) return advice.verdict === "unlucky" ? {} : suggesting(advice.best, advice.best_risk);
  if (advice && wantsHint) return suggesting(advice.best, advice.chances[board.indexOf(advice.best)], advice.proof);
  return { start: state.starts ?? [] };
}

// Shows the cells that a hint or a verdict speaks of.
function point() {
  const marked = Object.values(marks()).flat();
  if (state.status === "lost") board.bringIntoView([advice.cell, ...advice.wrong_flags, ...marked]);
  if (!wantsHint) return;
  board.goTo(advice.best);
  board.bringIntoView(marked);
}

function draw() {
  board.draw(state.cells, wantsOdds ? advice?.chances : null, marks());
  document.body.dataset.status = state.status;
  byId("mines-left").textContent = state.mines_left;
  byId("hint").disabled = state.status !== "playing";
  byId("odds").disabled = !["playing", "lost"].includes(state.status);
  byId("odds").setAttribute("aria-pressed", wantsOdds);
  byId("study").hidden = state.status !== "lost";
  say(message(), { isFault: state.status === "expired" });
  drawClock();
}

const expire = () => show({ ...state, status: "expired" });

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
      if (answer.status !== 400) fail(answer);
      wantsHint = false;
      draw();
      break;
    }
    advice = answer;
    draw();
    point();
  }
  isAdvising = false;
}

function adopt(game, keepLast = false) {
  const hadFocus = board.element.contains(document.activeElement);
  [id, hasSetAside] = [game.id, keepLast];
  saveGame(id, keepLast);
  board.resize(game.rows, game.cols);
  byId("sharing").hidePopover();
  show(game);
  // On a board larger than the screen, a game in progress could look like a new one.
  const place = game.last ?? game.starts?.[0] ?? [0, 0];
  const cursor = board.setCursor(place);
  board.centreOn(place);
  if (hadFocus) cursor.focus();
}

async function create(path, body) {
  const game = await request(path, body);
  await claim(game.id);
  return game;
}

// A game that did not come from the form. The form goes first, as its height moves the board.
function enter(game) {
  settings.reflect(game);
  adopt(game);
}

async function resume(saved) {
  await checkServer(); // a restart that was noticed only later would end the game that this starts
  try {
    if (!saved) enter(await create("games", {}));
    else if (await claim(saved)) enter({ id: saved, ...(await request(`games/${saved}`)) });
    else enter(await create(`games/${saved}/copy`, {}));
  } catch (error) {
    if (error.status !== 404) throw error;
    enter(await create("games", {}));
    complain(new Error("Your game has expired, so this is a new one."));
  }
}

function heed({ trouble, options }) {
  isCutOff = Boolean(trouble);
  warn(trouble);
  if (!options) return;
  settings.offer(options);
  if (state?.status === "playing") expire(); // a server keeps its games only while it runs
}

async function arrive() {
  await watchServer(heed, () => state?.status === "playing");
  const linked = settings.fromLink(location.search);
  if (!linked) return resume(savedGame());
  try {
    enter(await create("games", linked));
  } catch (error) {
    await resume(savedGame());
    throw error.status === 400 ? new Error(settings.whyLinkFails(error.details)) : error;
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
    if (wantsHint && advice) point();
    fetchAdvice();
  });
}

async function share() {
  const { link } = await request(`games/${id}/link`);
  complain(null);
  byId("copied").hidden = true;
  byId("sharing").showPopover();
  Object.assign(byId("link"), { value: location.origin + link }).select();
  navigator.clipboard?.writeText(byId("link").value).then(() => (byId("copied").hidden = false), () => {});
}

// It is read here, so that a failure leaves the player in the game.
async function analyseElsewhere(source, notes) {
  const reading = await readSource(source, "", notes);
  handOver(fitsBox(source) ? { ...reading, text: source } : reading);
}

async function startAgain() {
  await checkServer(); // which may have been restarted just now, with another file
  adopt(await create("games", settings.fromForm()), state?.status === "playing" && hasBegun());
  settings.remember(state);
}

listenToPointer(board, play);
listenToKeys(board, play, { Enter: "open", " ": "open", f: "flag" });
listenToNamedCells(board);
listenForSources((source, notes) => inOrder(() => analyseElsewhere(source, notes)));
setInterval(drawClock, 200);

byId("hint").addEventListener("click", () => askFor(() => (wantsHint = state.status === "playing")));
byId("odds").addEventListener("click", () => askFor(() => (wantsOdds = !wantsOdds)));
byId("share").addEventListener("click", () => inOrder(share));
byId("study").addEventListener("click", () => inOrder(() => readGame(id).then(handOver)));
byId("settings").addEventListener("submit", (event) => {
  event.preventDefault();
  inOrder(startAgain);
});
addEventListener("popstate", ({ state: entry }) => inOrder(() => entry?.game && entry.game !== id && resume(entry.game)));
document.addEventListener("keydown", (event) => {
  if (event.target.closest("select, [type=number], [popover]")) return; // there, a letter is no shortcut
  const button = { h: "#hint", p: "#odds", n: "#settings button" }[event.key?.toLowerCase()];
  if (!button || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  event.preventDefault();
  document.querySelector(button).click();
});

inOrder(arrive);
