// What the server found in a position: on the board, in the message and in the panel.

import { suggesting } from "./board.js";
import { say } from "./notices.js";
import { cellButton, counted, ESTIMATES, named, suggestion } from "./wording.js";

// The scores that are chances. The others are outlooks.
const CHANCES = { endgame: "to win", "narrow search": "to win, at least", "forced guess": "safe", safety: "safe" };

const byId = (id) => document.getElementById(id);
const percent = (chance) => `${(chance * 100).toFixed(1)}%`;

function drawCandidates(candidates) {
  const rows = candidates.map(({ cell, risk, progress, score, basis, forced, silent }) => {
    const row = document.createElement("tr");
    const place = row.insertCell().appendChild(cellButton(cell, `${cell[0] + 1}, ${cell[1] + 1}`));
    place.setAttribute("aria-label", `${place.textContent}: go to ${named(cell)}`);
    const figure = basis in CHANCES ? `${percent(score)} ${CHANCES[basis]}` : `outlook ${score.toFixed(3)} over ${basis}`;
    const notes = `${forced ? ", forced 50/50" : ""}${silent ? ", tells nothing" : ""}`;
    for (const text of [percent(risk), progress === null ? "–" : percent(progress), figure + notes]) {
      row.insertCell().textContent = text;
    }
    return row;
  });
  byId("candidates").tBodies[0].replaceChildren(...rows);
  byId("guesses").hidden = !rows.length;
  byId("outlook").hidden = candidates.every(({ basis }) => basis in CHANCES);
}

// Returns the places that it marked. A review's `moment` has its own say, in place of the suggestion.
export function drawAdvice(board, position, advice, moment) {
  const { chances, exact, proof, candidates } = advice;
  const best = moment?.better ?? advice.best;
  const isTrusted = (index) => position.trust_flags && position.cells[index] === "F";
  const proved = (chance) => chances.filter((other) => other === chance).length;
  const played = moment?.cell ? [moment.cell] : [];
  const marks = { played, ...suggesting(best, best && chances[board.indexOf(best)], proof) };
  board.draw(position.cells, chances.map((chance, index) => (isTrusted(index) ? -1 : chance)), marks);
  say(moment?.story ?? suggestion(advice, position));
  byId("proved").textContent = `Proved: ${counted(proved(0), "safe cell")} and ${counted(proved(1), "mine")}. ${
    exact ? "Each hidden cell shows its exact chance of a mine, in percent." : ESTIMATES
  }`;
  drawCandidates(candidates);
  return Object.values(marks).flat();
}

// Returns the places that it marked.
export function drawFault(board, position, { message, status, details }) {
  const fault = details.cells ?? [];
  board.draw(position.cells, null, { fault });
  say(status === 0 ? "" : message, { isFault: true });
  byId("proved").textContent = "";
  drawCandidates([]);
  return fault;
}
