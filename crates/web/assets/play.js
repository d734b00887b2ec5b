// The page on which a game is played. The game lives in the page's address, and the server referees it.

import { showCursor } from "./cursor.js";
import { parsed } from "./morph.js";
import { Picker, picksOf } from "./picker.js";
import { Refusal, byId, call, download } from "./server.js";
import {
  at,
  describeMove,
  drawHand,
  drawMan,
  drawPosition,
  heldAfter,
  listMoves,
  makeCurrent,
  menAfter,
  shape,
} from "./viewer.js";

/**
 * @typedef {import("./picker.js").Move} Move
 * @typedef {"a" | "b"} Side
 *
 * @typedef {object} Rules
 * @property {string} title
 * @property {string} description
 * @property {string} file The game as a variant file.
 * @property {import("./viewer.js").Board} board
 * @property {string} targets
 * @property {string} sheet
 * @property {string[]} players Those that its experiment has trained.
 * @property {Record<Side, string>} sides
 *
 * @typedef {{film: import("./viewer.js").Film, chooser: Side, legal: Move[], conclusion: string | null}} Position
 * @typedef {{move: Move, chances: number[], outlook: string}} Thought
 */

const LAST_GAME = "bismar-game";
const { firstGame = "", usualStrength = "" } = byId("play").dataset;
const HINT_STRENGTH = String(Number(usualStrength) + 1);

let address = new URLSearchParams();
/** @type {Rules} */ let rules;
/** @type {Position} */ let position;
/** @type {Move | undefined} */ let hint;
let picker = new Picker([]);
/** The plies that the board shows. It is fewer than were played while the player looks back. */
let shownPlies = 0;
/** Counts changes of the game, so that an answer about an earlier one is dropped. */
let turn = 0;

const moves = () => (address.get("moves") ?? "").split(" ").filter(Boolean);
const ownSide = () => /** @type {Side} */ (address.get("side") ?? "a");
const opponent = () => address.get("opponent") ?? usualStrength;
/** @type {(side: string) => boolean} */
const isPerson = (side) => opponent() === "friend" || side === ownSide();
const freshSeed = () => String(Math.floor(Math.random() * 1e9));

/**
 * @param {string} route
 * @param {URLSearchParams} [about]
 */
const ask = async (route, about = address) => (await call(`/play/${route}`, about)).json();

/** @param {() => Promise<void>} action Its refusal is shown below the board. */
async function attempt(action) {
  byId("fault").hidden = true;
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    Object.assign(byId("fault"), { hidden: false, textContent: error.message });
  }
}

function keep() {
  history.replaceState(null, "", `#${address}`);
  localStorage.setItem(LAST_GAME, JSON.stringify({ firstGame, address: String(address) }));
}

/** An address that names no game goes on with the last one, unless the server has since been given another. */
async function open() {
  const last = JSON.parse(localStorage.getItem(LAST_GAME) ?? "{}");
  const usual = last.firstGame === firstGame ? last.address : { file: firstGame };
  address = new URLSearchParams(location.hash.slice(1) || location.search || usual);
  const own = ++turn;
  picker = new Picker([]);
  if (!address.has("seed")) address.set("seed", freshSeed());
  if (!address.has("side")) address.set("side", (await ask("position")).chooser);
  const found = await ask("game");
  if (own !== turn) return;
  rules = found;
  if (!address.has("player") && rules.players.length > 0) address.set("player", "1");
  showRules();
  await go(moves());
}

function showRules() {
  const { title, description, file, board, targets, sheet, players, sides } = rules;
  document.title = `${title} · Bismar`;
  byId("title").textContent = title;
  byId("description").textContent = description;
  byId("change")?.setAttribute("href", `/new#${new URLSearchParams({ file })}`);
  byId("sheet").replaceChildren(...parsed(sheet).childNodes);
  // Inside a closed fold they would not be drawn.
  document.querySelector("body > .definitions")?.remove();
  document.body.append(...byId("sheet").querySelectorAll(".definitions"));
  byId("board").setAttribute("viewBox", board.viewBox);
  byId("targets").replaceChildren(...parsed(targets).querySelectorAll(".target"));
  byId("side").replaceChildren(new Option(sides.a, "a"), new Option(sides.b, "b"));
  byId("player").replaceChildren(
    ...["Those that we ship", ...players].map((name, place) => new Option(name, String(place))),
  );
  byId("player-box").hidden = players.length === 0;
  [byId("side").value, byId("player").value] = [ownSide(), address.get("player") ?? "0"];
  [byId("opponent").value, byId("variant").value] = [opponent(), ""];
  byId("shows-chances").checked = address.has("chances");
}

/**
 * Makes these the game's moves if they are legal, and lets the engine answer.
 * @param {string[]} line
 */
async function go(line) {
  const own = ++turn;
  const next = new URLSearchParams(address);
  next.set("moves", line.join(" "));
  const waiting = picker;
  picker = new Picker([]);
  byId("play").ariaBusy = "true";
  /** @type {Position} */
  const found = await ask("position", next).catch((error) => {
    if (own === turn) [picker, byId("play").ariaBusy] = [waiting, "false"];
    throw error;
  });
  if (own !== turn) return;
  [address, position, hint, shownPlies] = [next, found, undefined, line.length];
  const isEngines = position.conclusion === null && !isPerson(position.chooser);
  picker = new Picker(isEngines ? [] : position.legal);
  keep();
  listMoves(byId("moves"), position.film, 0);
  show();
  if (isEngines) {
    const { move } = await think(opponent());
    if (own === turn) await go([...line, move.text]);
    return;
  }
  byId("play").ariaBusy = "false";
  await showChances();
}

/**
 * @param {string} strength
 * @returns {Promise<Thought>}
 */
const think = (strength) => ask(`think?strength=${strength}`);

async function showChances() {
  const [own, box] = [turn, byId("chances")];
  box.hidden = !address.has("chances") || position.conclusion !== null;
  if (box.hidden) return;
  const { chances, outlook } = await think(usualStrength);
  if (own !== turn) return;
  box.querySelectorAll("i").forEach((part, index) => (part.style.flex = String(chances[2 - index])));
  box.querySelector("p")?.replaceChildren(outlook);
}

function show() {
  const { board } = rules;
  const { film, chooser, conclusion } = position;
  const isNow = shownPlies === film.moves.length;
  /** @type {(kind: string, picks: Iterable<string>, radius: number) => SVGElement[]} */
  const marks = (kind, picks, radius) =>
    [...picks].flatMap((pick) => {
      const [cx, cy] = (isNow && board.cells[Number(pick)]) || [];
      return cx === undefined ? [] : [shape("circle", { class: kind, cx, cy: cy ?? 0, r: radius })];
    });
  const advised = (isNow && hint?.cells) || [];
  byId("drawing").replaceChildren(
    ...drawPosition(board, film, shownPlies),
    ...marks("picked", picker.picks, 4.6),
    ...marks("legal", picker.picks.length > 0 ? picker.next : [], 1.6),
    ...marks("advised", advised.map(String), 4.6),
    shape("path", {
      class: "advised",
      d: advised.length > 1 ? `M${advised.map((cell) => at(board, cell))}` : "",
    }),
  );
  const men = menAfter(film, shownPlies);
  byId("targets")
    .querySelectorAll("path")
    .forEach((target, cell) => {
      target.dataset.holds = (men.get(cell) ?? [])
        .map((kind) => board.kinds[kind]?.[1] ?? "a man")
        .join(" and ");
      target.classList.toggle("open", picker.next.has(String(cell)));
    });
  showCursor(byId("board"));
  showHand(byId("near-hand"), ownSide());
  showHand(byId("far-hand"), ownSide() === "a" ? "b" : "a");
  byId("choices").replaceChildren(...(isNow ? picker.choices : []).map(choice));
  makeCurrent(byId("moves"), byId("moves").children[shownPlies - 1]);
  const toMove = isPerson(chooser) ? `The ${board.sides[chooser]} are to move.` : "The engine is thinking…";
  const sentences = [
    shownPlies > 0 ? describeMove(board, film, shownPlies) : "",
    isNow ? (conclusion ?? toMove) : "Pick a cell to come back to the game.",
    hint && isNow ? `Try ${hint.text}.` : "",
  ];
  byId("status").textContent = sentences.filter(Boolean).join(" ");
  byId("take-back").disabled = ![...film.movers].some(isPerson);
  byId("hint").disabled = conclusion !== null;
}

/**
 * @param {number} kind
 * @returns {SVGElement}
 */
function icon(kind) {
  const picture = shape("svg", { class: "icon", viewBox: "-5 -5 10 10", "aria-hidden": "true" });
  picture.append(drawMan(rules.board, kind, {}));
  return picture;
}

/**
 * A side's men in hand and all else that it may drop, as buttons, and then its prisoners.
 * @param {HTMLElement} row
 * @param {Side} side
 */
function showHand(row, side) {
  const { board } = rules;
  const { film, legal } = position;
  const held = heldAfter(film.hands, shownPlies);
  const kinds = new Set([...held, ...legal.flatMap(({ dropped }) => dropped ?? [])]);
  const focused = row.querySelector(":focus")?.getAttribute("data-pick");
  const buttons = [...kinds]
    .filter((kind) => board.kinds[kind][0] === side)
    .map((kind) => {
      const [pick, count] = [`h${kind}`, held.filter((other) => other === kind).length];
      const button = document.createElement("button");
      button.append(icon(kind), count > 1 ? `×${count}` : "");
      button.dataset.pick = pick;
      button.classList.toggle("advised", hint !== undefined && picksOf(hint)[0] === pick);
      return Object.assign(button, {
        ariaLabel: `Drop a ${board.kinds[kind][1]}`,
        ariaPressed: String(picker.picks[0] === pick),
      });
    });
  const prison =
    film.prisons.length > 0 ? [drawHand(board, side, heldAfter(film.prisons, shownPlies), "prison")] : [];
  row.replaceChildren(...buttons, ...prison);
  row.hidden = film.hands.length + row.children.length === 0;
  buttons.find(({ dataset }) => dataset.pick === focused)?.focus();
}

/**
 * @param {Move} move
 * @returns {HTMLButtonElement}
 */
function choice(move) {
  const button = document.createElement("button");
  const name = move.becomes === null ? move.text : `${rules.board.kinds[move.becomes][1]} (${move.text})`;
  const isPass = picksOf(move).length === 0 && /\d/.test(move.text);
  button.append(
    ...(move.becomes === null ? [] : [icon(move.becomes)]),
    isPass ? `pass (${move.text})` : name,
  );
  button.addEventListener("click", () => {
    byId("board").focus({ preventScroll: true });
    play(move.text);
  });
  return button;
}

/** @param {string} text */
const play = (text) => attempt(() => go([...moves(), text]));

/** @param {string} picked */
function choose(picked) {
  if (!position) return;
  const wasNow = shownPlies === position.film.moves.length;
  shownPlies = position.film.moves.length;
  const move = wasNow ? picker.pick(picked) : undefined;
  if (move) play(move.text);
  else show();
  if (!move && picker.picks.length > 1 && picker.next.size === 0)
    byId("choices").querySelector("button")?.focus();
}

/**
 * @param {PointerEvent} event
 * @returns {string | undefined}
 */
const pickAt = ({ clientX, clientY }) =>
  document.elementFromPoint(clientX, clientY)?.closest("#play [data-pick]")?.getAttribute("data-pick") ??
  undefined;

// A press picks, and so does a release somewhere else: that serves clicks and drags alike.
byId("play").addEventListener("pointerdown", (event) => {
  const pressed = pickAt(event);
  if (pressed === undefined || event.button !== 0 || !position) return;
  // Otherwise the press would take the focus from a choice that it opens.
  event.preventDefault();
  if (!pressed.startsWith("h")) showCursor(byId("board"), pressed);
  choose(pressed);
  const kind = pressed.startsWith("h")
    ? Number(pressed.slice(1))
    : menAfter(position.film, shownPlies).get(Number(pressed))?.[0];
  if (picker.picks.at(-1) !== pressed || kind === undefined) return;
  const drag = new AbortController();
  const { signal } = drag;
  const follow = (/** @type {PointerEvent} */ { clientX, clientY }) => {
    const toBoard = /** @type {SVGSVGElement} */ (document.querySelector("#board")).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toBoard);
    byId("dragged").replaceChildren(drawMan(rules.board, kind, { x, y }));
  };
  const release = (/** @type {PointerEvent} */ last) => {
    drag.abort();
    byId("dragged").replaceChildren();
    const released = last.type === "pointerup" ? pickAt(last) : undefined;
    if (released !== undefined && released !== pressed && picker.next.has(released)) choose(released);
  };
  addEventListener("pointermove", follow, { signal });
  addEventListener("pointerup", release, { signal });
  addEventListener("pointercancel", release, { signal });
});
byId("play").addEventListener("pick", (event) => choose(/** @type {CustomEvent<string>} */ (event).detail));
byId("play").addEventListener("click", (event) => {
  const { pick: picked, ply } = /** @type {Element} */ (event.target).closest("button")?.dataset ?? {};
  // A click that no pointer made is the keyboard's.
  if (picked && event.detail === 0) {
    choose(picked);
    byId("board").focus();
  } else if (ply) {
    shownPlies = Number(ply);
    show();
  }
});
byId("typing").addEventListener("submit", (event) => {
  event.preventDefault();
  const typed = byId("typed");
  if (typed.value.trim() === "" || !isPerson(position.chooser)) return;
  const line = [...moves(), ...typed.value.trim().split(/\s+/)];
  typed.value = "";
  attempt(() => go(line));
});
byId("take-back").addEventListener("click", () => {
  const last = [...position.film.movers].map(isPerson).lastIndexOf(true);
  attempt(() => go(moves().slice(0, last)));
});
byId("hint").addEventListener("click", () =>
  attempt(async () => {
    const own = turn;
    const { move } = await think(HINT_STRENGTH);
    if (own !== turn) return;
    hint = move;
    show();
  }),
);
byId("save").addEventListener("click", () =>
  attempt(async () => {
    const { name, text } = await ask("record");
    download(name, text);
  }),
);
// A new game is a new entry in the browser's history, so that Back finds the old one.
byId("new-game").addEventListener("click", () => {
  const next = new URLSearchParams(address);
  for (const name of ["moves", "position", "seed"]) next.delete(name);
  location.hash = String(next);
});
byId("variant").addEventListener("change", () => {
  location.hash = String(new URLSearchParams({ variant: byId("variant").value, opponent: opponent() }));
});
for (const name of ["opponent", "side", "player"]) {
  byId(name).addEventListener("change", () => {
    address.set(name, byId(name).value);
    keep();
    attempt(open);
  });
}
byId("shows-chances").addEventListener("change", () => {
  if (byId("shows-chances").checked) address.set("chances", "");
  else address.delete("chances");
  keep();
  attempt(showChances);
});
addEventListener("hashchange", () => attempt(open));

attempt(open);
