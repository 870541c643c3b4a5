// Requests to the server, and a watch on whether it still answers.

export class RequestError extends Error {
  constructor(message, status, cell = null) {
    super(message);
    Object.assign(this, { status, cell });
  }
}

const GONE = "The server is gone. Run “fastmines play” again, then start a new game.";
const FROZEN = "The server is not answering. Play goes on when it does.";
const EXPIRED = "This game has expired. Start a new game.";
const PULSE_MS = 1000;
const PATIENCE_MS = 2000;

let pending = 0;

// The server words a reason as a clause, which may start with the name of a setting.
function sentence(clause) {
  const spaced = clause.replace(/^[a-z_]+(?= must )/, (name) => name.replaceAll("_", " "));
  return `${spaced.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase())}.`;
}

// With a body, which is a Blob or else is sent as JSON, the request is a POST.
export async function request(path, body) {
  const options = body && {
    method: "POST",
    headers: { "Content-Type": `application/${body instanceof Blob ? "octet-stream" : "json"}` },
    body: body instanceof Blob ? body : JSON.stringify(body),
  };
  let response, answer;
  pending++;
  try {
    response = await fetch(`/api/${path}`, options);
    answer = await response.json();
  } catch {
    throw new RequestError(response ? `The server failed (${response.status}).` : GONE, 0);
  } finally {
    pending--;
  }
  if (response.status === 404) throw new RequestError(EXPIRED, 404);
  if (response.status === 503) throw new RequestError(GONE, 0);
  if (!response.ok) throw new RequestError(sentence(answer.error), response.status, answer.cell);
  return answer;
}

// Calls `report` with the trouble, or with "" once that has passed. A slow request is no trouble
// while a trivial one is answered, and it is never given up, as the server may yet act on it.
export async function watchServer(isNeeded, report) {
  for (let trouble = ""; ; ) {
    await new Promise((resolve) => setTimeout(resolve, PULSE_MS));
    if (document.hidden || !(trouble || pending || isNeeded())) continue;
    const found = await fetch("/api/options", { signal: AbortSignal.timeout(PATIENCE_MS) })
      .then((response) => response.json())
      .then(() => "", (error) => (error.name === "TimeoutError" ? FROZEN : GONE));
    if (found !== trouble) report((trouble = found));
  }
}
