// The settings of a new game, from the form or from a link. The server judges them.

const form = document.getElementById("settings");
const fields = form.elements;
let presets = {};
let file = null; // the fingerprint of the server's layout

function showChoice() {
  fields.custom.hidden = fields.preset.value !== "custom";
  // A file's layout is played as it is.
  fields.no_guess.disabled = fields.preset.value === "file";
  if (fields.no_guess.disabled) fields.no_guess.checked = false;
}
fields.preset.addEventListener("change", showChoice);

// The field would drop the sign of a rate.
fields.amount.addEventListener("paste", (event) => {
  const [, rate] = event.clipboardData.getData("text/plain").match(/^\s*([\d.]+)\s*%\s*$/) ?? [];
  if (!rate) return;
  event.preventDefault();
  [fields.amount.value, fields.unit.value] = [rate, "percent"];
});

// A restarted server may offer another file, or none. A file is there to be played, so it is chosen.
export function offer(options) {
  ({ presets, file } = options);
  const chosen = file ? "file" : fields.preset.value;
  fields.rows.max = fields.cols.max = options.most_side;
  const choices = [...Object.keys(presets), "custom", ...(file ? ["file"] : [])];
  const title = (name) => (name === "file" ? "From the file" : name[0].toUpperCase() + name.slice(1));
  fields.preset.replaceChildren(...choices.map((name) => new Option(title(name), name, false, name === chosen)));
  showChoice();
}

export function fromForm() {
  const choice = fields.preset.value;
  const common = { no_guess: fields.no_guess.checked };
  if (choice === "file") return { file };
  if (choice !== "custom") return { preset: choice, ...common };
  const [rows, cols, amount] = ["rows", "cols", "amount"].map((name) => fields[name].valueAsNumber);
  if ([rows, cols, amount].some(Number.isNaN)) throw new Error("Fill in rows, columns and mines.");
  if (fields.unit.value === "count") return { rows, cols, mines: amount, ...common };
  if (amount < 0 || amount >= 100) throw new Error("The mine rate must be from 0 to below 100%.");
  // Dividing can leave a stray last digit, which could tip the rounding of the count.
  return { rows, cols, density: Number((amount / 100).toPrecision(12)), ...common };
}

export function fromLink(search) {
  const settings = {};
  const query = new URLSearchParams(search);
  const number = (text) => (/^-?\d+$/.test(text.trim()) ? Number(text) : text);
  for (const name of ["rows", "cols", "mines", "no_guess"].filter((name) => query.has(name))) {
    settings[name] = number(query.get(name));
  }
  for (const name of ["preset", "seed", "first_click", "file"].filter((name) => query.has(name))) {
    settings[name] = query.get(name);
  }
  if (query.has("start")) settings.start = query.get("start").split(",").map(number);
  return Object.keys(settings).length ? settings : null;
}

// `part` is the one that the server refused. Its own reason is worded for a programmer.
export function whyLinkFails({ part }) {
  if (part === "file") return "That link is to a game from a file, which this server lacks. Start the server with that file.";
  const fault = {
    board: `it needs a size of up to ${fields.rows.max}×${fields.cols.max}, and a number of mines that fits`,
    dealing: "its seed or its rules are damaged, or do not suit its board",
    start: "its first click is not a cell of its board",
  }[part];
  return `That link does not work: ${fault ?? "no such game can be dealt"}. If it was cut short, copy it again.`;
}

// A game's state has a mine count, so a rate must be kept apart.
export function remember({ rows, cols, mines }) {
  const custom = { rows, cols, mines, amount: fields.amount.value, unit: fields.unit.value };
  sessionStorage.setItem("custom", JSON.stringify(fields.preset.value === "custom" ? custom : null));
}

// Make the form describe a game that did not come from it.
export function reflect(state) {
  const matches = (spec) => spec && ["rows", "cols", "mines"].every((name) => spec[name] === state[name]);
  const custom = JSON.parse(sessionStorage.getItem("custom"));
  const preset = !matches(custom) && Object.keys(presets).find((name) => matches(presets[name]));
  fields.preset.value = state.file ? "file" : preset || "custom";
  fields.no_guess.checked = Boolean(state.no_guess);
  if (!preset) {
    const { amount, unit } = matches(custom) ? custom : { amount: state.mines, unit: "count" };
    [fields.rows.value, fields.cols.value] = [state.rows, state.cols];
    [fields.amount.value, fields.unit.value] = [amount, unit];
  }
  showChoice();
}
