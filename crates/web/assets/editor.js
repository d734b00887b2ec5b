// The new-experiment page. Each control's edit goes to the server with the file, and the file comes back
// changed, with the form that shows it.

import { showCursor } from "./cursor.js";
import { Draft } from "./draft.js";
import { morphChildren, parsed } from "./morph.js";
import { Refusal, byId, call, download, told } from "./server.js";

/**
 * @typedef {import("./draft.js").Edit} Edit
 * @typedef {import("./server.js").Fault} Fault
 * @typedef {{text: string, view: object, form?: string, refusal?: Fault | null}} Reply
 * @typedef {{error?: Fault, key?: string | null, summary?: string, cost?: string | null}} Checked
 * @typedef {{experiment?: string, games: {name: string, file: string | null, refusal?: string | null}[]}} Upload
 */

const CHECK_DELAY_MILLIS = 250;
/** The edits whose values are typed, so that a newer one makes an older one needless. */
const TYPED = ["text", "count", "fraction", "budgets", "value", "list", "knob", "piece", "show"];

const [form, file] = [byId("form"), byId("file")];
const draft = new Draft(form.dataset.firstFile ?? "");
/** Settles when every edit so far is made. @type {Promise<void>} */
let editing = Promise.resolve();
let checkTimer = 0;
/** The last answer about the file, and the text that it was for. @type {Checked & {text?: string}} */
let checked = {};
let refusal = "";

/** @param {Edit} edit */
function queue(edit) {
  const { edits } = draft.kept;
  const last = edits.at(-1);
  // The first may be on its way already.
  if (edits.length > 1 && TYPED.includes(edit.op) && last?.op === edit.op && last.key === edit.key)
    edits.pop();
  edits.push(edit);
  draft.save();
  refusal = "";
  form.ariaBusy = "true";
  editing = editing.then(makeEdits);
}

async function makeEdits() {
  for (let edit; (edit = draft.kept.edits[0]);) {
    const { text, view } = draft.kept;
    const body = new Blob([JSON.stringify({ text, view, edit })], { type: "application/json" });
    /** @type {Reply} */
    const reply = await call("/new/edit", body).then(
      (response) => response.json(),
      (error) => ({ text, view, refusal: error }),
    );
    // The text was typed in meanwhile, so the edit is made again on that.
    if (text !== draft.kept.text) continue;
    draft.kept.edits.shift();
    draft.kept.view = reply.view;
    draft.change(reply.text, edit.key && `${edit.op} ${edit.key}`);
    draft.save();
    if (file.value !== reply.text) file.value = reply.text;
    if (reply.refusal) refusal = told(reply.refusal);
    if (draft.kept.edits.length === 0) show(reply.form);
  }
}

/** @param {string | undefined} markup None while the text is no TOML. */
function show(markup) {
  const { text, past, future } = draft.kept;
  if (markup !== undefined) morphChildren(form, parsed(markup));
  [form.inert, form.ariaBusy] = [markup === undefined, "false"];
  form.querySelectorAll("svg[role=application]").forEach((board) => showCursor(board));
  [byId("undo").disabled, byId("redo").disabled] = [past.length === 0, future.length === 0];
  showChecked();
  clearTimeout(checkTimer);
  if (checked.text !== text) checkTimer = setTimeout(check, CHECK_DELAY_MILLIS);
}

async function check() {
  const { text } = draft.kept;
  const answer = await call("/new/check", text).then(
    (response) => response.json(),
    (error) => ({ error }),
  );
  if (text !== draft.kept.text) return;
  checked = { ...answer, text };
  showChecked();
}

/** Tells of a fault in the bar, and beside the control that is nearest to its key. */
function showChecked() {
  const { error, key, summary, cost } = checked.text === draft.kept.text ? checked : { summary: "Checking…" };
  const fitting = [...form.querySelectorAll("div")].flatMap((box) =>
    (box.dataset.path ?? "")
      .split(" ")
      .flatMap((path) => (`${key}.`.startsWith(`${path}.`) ? [{ box, path }] : [])),
  );
  const box = fitting.sort((one, other) => other.path.length - one.path.length)[0]?.box;
  const doubt = box?.closest("[data-doubt]")?.getAttribute("data-doubt");
  const fault = error && (doubt ?? `${!box && error.line ? `Line ${error.line}: ` : ""}${told(error)}`);
  form.querySelector(".fault")?.remove();
  if (fault)
    box?.append(Object.assign(document.createElement("p"), { className: "fault", textContent: fault }));
  byId("summary").textContent = refusal || fault || [summary, cost].filter(Boolean).join(" ");
  byId("summary").classList.toggle("fault", Boolean(refusal || fault));
}

/**
 * @param {string} text
 * @param {string} [place]
 */
function replaceText(text, place) {
  draft.change(text, place);
  queue({ op: "show" });
}

/** @param {() => Promise<void>} action Its refusal is shown in the bar. */
async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    refusal = error.message;
    showChecked();
  }
}

/**
 * @param {HTMLInputElement} control
 * @returns {string}
 */
function valueOf(control) {
  if (control.dataset.from) return byId(control.dataset.from).value;
  if (control.type !== "checkbox") return control.value;
  const group = control.closest("[role=group]")?.querySelectorAll("input") ?? [control];
  return [...group].flatMap(({ checked: isOn, value }) => (isOn ? [value] : [])).join(" ");
}

/** @param {HTMLInputElement} control */
function use(control) {
  const { op, key } = control.dataset;
  if (op) queue({ op, key, value: valueOf(control) });
}

/** @param {File} chosen */
async function open(chosen) {
  /** @type {Upload} */
  const { experiment, games } = await (
    await call(`/new/upload?name=${encodeURIComponent(chosen.name)}`, chosen)
  ).json();
  if (experiment !== undefined) return replaceText(experiment);
  if (games.length === 1 && games[0].file) return queue({ op: "adopt", value: games[0].file });
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.append(Object.assign(document.createElement("h3"), { textContent: `The games of ${chosen.name}` }));
  for (const { name, file: value, refusal: why } of [...games, { name: "Cancel", file: "" }]) {
    const button = dialog.appendChild(document.createElement("button"));
    Object.assign(button, { textContent: why ? `${name} (${why})` : name, disabled: value === null });
    button.addEventListener("click", () => {
      dialog.close();
      if (value) queue({ op: "adopt", value });
    });
  }
  dialog.addEventListener("close", () => dialog.remove());
  dialog.showModal();
}

/** Takes up the game or the experiment that the page's address names. Undo brings the earlier draft back. */
async function followLink() {
  const link = new URLSearchParams(location.hash.slice(1) || location.search);
  const [experiment, game, variant] = ["experiment", "file", "variant"].map((name) => link.get(name));
  if (experiment) {
    replaceText(await (await call(`/experiments/${encodeURIComponent(experiment)}/experiment.toml`)).text());
  } else if (game || variant) queue({ op: game ? "adopt" : "start", value: game ?? variant ?? "" });
  history.replaceState(null, "", location.pathname);
}

/** @type {(control: EventTarget | null) => boolean} */
const isTypedIn = (control) =>
  control instanceof HTMLInputElement && control.type === "text" && !("whenDone" in control.dataset);

form.addEventListener(
  "input",
  ({ target }) => isTypedIn(target) && use(/** @type {HTMLInputElement} */ (target)),
);
form.addEventListener("change", ({ target }) => {
  const control = /** @type {HTMLInputElement} */ (target);
  const chosen = control.files?.[0];
  if (chosen) attempt(() => open(chosen)).then(() => (control.value = ""));
  // A field that a script or the browser has filled in sends no `input`.
  else if (!isTypedIn(control) || control.value !== control.defaultValue) use(control);
});
form.addEventListener("click", ({ target }) => {
  const { dataset } = /** @type {HTMLElement} */ (target);
  const board = /** @type {Element} */ (target).closest("svg[role=application]");
  if (board && dataset.pick) {
    showCursor(board, dataset.pick);
    board.dispatchEvent(new CustomEvent("pick", { bubbles: true, detail: dataset.pick }));
  } else if (dataset.text) download(dataset.name ?? "", dataset.text);
  else if (target instanceof HTMLButtonElement) use(/** @type {HTMLInputElement} */ (target));
});
form.addEventListener("pick", (event) => {
  const op = /** @type {HTMLElement} */ (event.target).dataset.op ?? "";
  queue({ op, value: /** @type {CustomEvent<string>} */ (event).detail });
});
file.addEventListener("input", () => replaceText(file.value, "file"));
for (const [id, from, to] of /** @type {const} */ ([
  ["undo", "past", "future"],
  ["redo", "future", "past"],
])) {
  byId(id).addEventListener("click", async () => {
    await editing;
    draft.travel(from, to);
    queue({ op: "show" });
  });
}
byId("download").addEventListener("click", () => download("experiment.toml", draft.kept.text));
byId("submit").addEventListener("click", () =>
  attempt(async () => {
    await editing;
    location.assign((await (await call("/new/submit", draft.kept.text)).json()).url);
  }),
);
// Another tab may have gone on with the draft.
for (const type of ["focus", "pageshow"]) {
  addEventListener(type, async () => {
    await editing;
    const { text } = draft.kept;
    draft.load();
    if (draft.kept.text !== text) queue({ op: "show" });
  });
}
addEventListener("hashchange", () => attempt(followLink));

file.value = draft.kept.text;
queue({ op: "show" });
attempt(followLink);
