// Requests to the server, and a watch on whether it still answers.

// `status` is 0 if the server is out of reach. `details` is the rest of its refusal.
export class RequestError extends Error {
  constructor(message, status, details = {}) {
    super(message);
    Object.assign(this, { status, details });
  }
}

export const EXPIRED = "This game has expired: the server was restarted, or has had too many games since.";
const FROZEN = "The server is not answering. This page goes on when it does.";
const PULSE_MS = 1000;
const PATIENT_PULSES = 8;

let report = () => {};
let trouble = "";
let run = null; // differs each time that the server is started
let command = `fastmines play --port ${location.port}`; // until the server tells its own
let pending = 0;

const gone = () => `The server is gone. To start it again, run: ${command}`;
const pause = () => new Promise((resolve) => setTimeout(resolve, PULSE_MS));

// The server words a reason as a clause, which may start with the name of a setting.
function sentence(clause) {
  const spaced = clause.replace(/^[a-z_]+(?= must )/, (name) => name.replaceAll("_", " "));
  return `${spaced.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase())}.`;
}

// With a body, which is an ArrayBuffer or else is sent as JSON, the request is a POST.
// A slow request is never given up, as the server may yet act on it.
export async function request(path, body) {
  const isBytes = body instanceof ArrayBuffer;
  const options = body && {
    method: "POST",
    headers: { "Content-Type": `application/${isBytes ? "octet-stream" : "json"}` },
    body: isBytes ? body : JSON.stringify(body),
  };
  let response, answer;
  pending++;
  try {
    response = await fetch(`/api/${path}`, options);
    answer = await response.json();
  } catch {
    if (!(await checkServer())) throw new RequestError(trouble, 0);
    throw new RequestError("The server is running, but that request failed.", response?.status ?? 500);
  } finally {
    pending--;
  }
  if (response.status === 503) {
    note(gone());
    throw new RequestError(trouble, 0);
  }
  if (response.status === 404) throw new RequestError(EXPIRED, 404);
  if (!response.ok) throw new RequestError(sentence(answer.error), response.status, answer);
  return answer;
}

// Reports the trouble if it has changed, and the options if they are a new server's.
function note(found, options = null) {
  const isNewRun = options && options.run !== run;
  if (found === trouble && !isNewRun) return;
  trouble = found;
  if (isNewRun) ({ run, command } = options);
  report({ trouble, options: isNewRun ? options : null });
}

// Resolves to whether the server answers, however long that takes. The wait is counted in pulses,
// not by the clock, so that the server is not blamed when the page itself was held up or asleep.
export async function checkServer() {
  let pulses = 0;
  const timer = setInterval(() => ++pulses === PATIENT_PULSES && note(FROZEN), PULSE_MS);
  const options = await fetch("/api/options")
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  clearInterval(timer);
  note(options ? "" : gone(), options);
  return !trouble;
}

// Calls `listener` with each change: the `trouble`, which is "" once it has passed, and the
// server's `options`, at first and after each restart. Resolves when the server first answers.
// After that it asks only while the page waits for the server, or while `isNeeded()`.
export async function watchServer(listener, isNeeded = () => false) {
  report = listener;
  while (!(await checkServer())) await pause();
  keepWatch(isNeeded);
}

async function keepWatch(isNeeded) {
  for (;;) {
    await pause();
    if (!document.hidden && (trouble || pending || isNeeded())) await checkServer();
  }
}
