// The game viewer. It knows no rules: the page supplies each board as a drawing with the centres of
// its cells, and each game as the changes that its moves make.

/**
 * @typedef {object} Board
 * @property {string} id The drawing's id. A man of kind `k` is drawn by `${id}-${k}`.
 * @property {string} viewBox
 * @property {[x: number, y: number, name: string][]} cells
 * @property {{a: string, b: string}} sides
 * @property {[side: "a" | "b", name: string][]} kinds Empty where men need no names.
 *
 * @typedef {[cell: number, kinds: number[]]} Change
 *
 * @typedef {object} Film
 * @property {Change[]} men
 * @property {string[]} moves
 * @property {string} movers One letter for each ply, `a` or `b`.
 * @property {(number | null)[]} scores Side A's view.
 * @property {(number | null)[][]} steps For each ply: from, to, then the cells of its captures.
 * @property {Record<string, Change[]>} extras What a ply changes beyond its step.
 * @property {[ply: number, kinds: number[]][]} hands The men in hand. Each holds until the next.
 * @property {[ply: number, kinds: number[]][]} prisons The same for the men in prison.
 * @property {{ply: number, cells: number[], text: string}[]} strongholds Each holds until the next.
 *
 * @typedef {object} Details
 * @property {string} key
 * @property {string} board
 * @property {string} caption
 * @property {number | null} proposal Null for a proof's line.
 * @property {string | null} position The start, if not the proposal's.
 * @property {(number[] | null)[]} chances Side A's of a loss, a draw and a win, in percent. Empty if unknown.
 * @property {Record<string, string>} forced The scores that are forced wins, in words.
 * @property {number} openingPlies
 * @property {string} conclusion
 *
 * @typedef {Film & Details} Game
 */

/** A lead of this many points fills three quarters of the graph's half. */
const GRAPH_SCALE = 400;

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @returns {SVGElement}
 */
export function shape(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

/**
 * The men after so many plies, as kinds by cell.
 * @param {Film} game
 * @param {number} ply
 * @returns {Map<number, number[]>}
 */
export function menAfter(game, ply) {
  const men = new Map(game.men);
  game.steps.slice(0, ply).forEach(([from, to, ...captured], index) => {
    const mover = from === null ? [] : (men.get(from) ?? []);
    for (const cell of [from, ...captured]) if (cell !== null) men.set(cell, []);
    if (to !== null) men.set(to, mover);
    for (const [cell, kinds] of game.extras[index] ?? []) men.set(cell, kinds);
  });
  return men;
}

/**
 * A man, who tells his name when he is pointed at.
 * @param {Board} board
 * @param {number} kind
 * @param {Record<string, string | number>} place
 * @returns {SVGElement}
 */
export function drawMan({ id, kinds }, kind, place) {
  const man = shape("use", { href: `#${id}-${kind}`, ...place });
  if (kinds.length > 0) man.append(Object.assign(shape("title", {}), { textContent: kinds[kind][1] }));
  return man;
}

/**
 * The men on one cell. Two are drawn smaller, in opposite corners.
 * @param {Board} board
 * @param {Change} men
 * @returns {SVGElement[]}
 */
function drawCell(board, [cell, kinds]) {
  const [x, y] = board.cells[cell];
  return kinds.map((kind, index) => {
    const aside = index === 0 ? -2 : 2;
    const shared = { transform: `translate(${x + aside} ${y + aside}) scale(0.66)` };
    return drawMan(board, kind, kinds.length > 1 ? shared : { x, y });
  });
}

/**
 * The board after so many plies, with the last move and its captures marked.
 * @param {Board} board
 * @param {Film} game
 * @param {number} ply
 * @returns {SVGElement[]}
 */
export function drawPosition(board, game, ply) {
  /** @type {(kind: string, cell: number, outline: string) => SVGElement} */
  const mark = (kind, cell, outline) => shape("path", { class: kind, d: `M${at(board, cell)}${outline}` });
  const [from = null, to = null, ...taken] = game.steps[ply - 1] ?? [];
  const captured = taken.filter((cell) => cell !== null);
  const wall = game.strongholds.filter((held) => held.ply <= ply).at(-1)?.cells ?? [];
  return [
    shape("use", { href: `#${board.id}` }),
    ...wall.map((cell) => mark("wall", cell, "m-5-5h10v10h-10z")),
    ...(to === null ? [] : [mark("moved", to, "m-4.6 0a4.6 4.6 0 1 0 9.2 0 4.6 4.6 0 1 0-9.2 0")]),
    ...(from === null || to === null ? [] : [mark("trail", from, ` ${at(board, to)}`)]),
    ...captured.map((cell) => mark("taken", cell, "m-2-2l4 4m0-4l-4 4")),
    ...[...menAfter(game, ply)].flatMap((men) => drawCell(board, men)),
    // A cross would be hidden where the captor stands.
    ...captured.map((cell) =>
      mark("captured", cell, "m-4.6-2v-2.6h2.6m4 0h2.6v2.6m0 4v2.6h-2.6m-4 0h-2.6v-2.6"),
    ),
  ];
}

/**
 * A cell's centre, for a path.
 * @param {Board} board
 * @param {number} cell
 * @returns {string}
 */
export function at({ cells }, cell) {
  return `${cells[cell][0]} ${cells[cell][1]}`;
}

/**
 * What a stock holds after so many plies.
 * @param {Film["hands"]} stock
 * @param {number} ply
 * @returns {number[]}
 */
export function heldAfter(stock, ply) {
  return stock.filter(([since]) => since <= ply).at(-1)?.[1] ?? [];
}

/**
 * The number of each ply's move, which has a turn of each side: `3.` or `3…`.
 * @param {Film} game
 * @returns {string[]}
 */
function moveNumbers({ movers }) {
  let number = 0;
  return [...movers].map((mover, index) => {
    if (mover === movers[0] && movers[index - 1] !== mover) number += 1;
    return `${number}${mover === movers[0] ? "." : "…"}`;
  });
}

/**
 * Fills a list with a button for each ply.
 * @param {Element} list
 * @param {Film} game
 * @param {number} openingPlies
 */
export function listMoves(list, game, openingPlies) {
  const buttons = moveNumbers(game).map((number, index) => {
    const text = game.moves[index];
    const button = Object.assign(document.createElement("button"), { textContent: text, tabIndex: -1 });
    Object.assign(button, { title: text, className: game.movers[index] });
    Object.assign(button.dataset, { ply: String(index + 1), number });
    button.classList.toggle("opening", index < openingPlies);
    button.classList.toggle("takes", game.steps[index].length > 2);
    return button;
  });
  // Where a side moves twice running, the list shows whose each move is.
  list.classList.toggle("turns", /aa|bb/.test(game.movers));
  list.replaceChildren(...buttons);
}

/**
 * The last of so many plies, in a sentence.
 * @param {Board} board
 * @param {Film} game
 * @param {number} ply
 * @returns {string}
 */
export function describeMove(board, game, ply) {
  const index = ply - 1;
  const mover = game.movers[index] === "a" ? board.sides.a : board.sides.b;
  return `Move ${parseInt(moveNumbers(game)[index])}, ${mover}: ${game.moves[index]}${effects(game, board, index)}.`;
}

/**
 * One side's men in hand or in prison, each kind with its number.
 * @param {Board} board
 * @param {"a" | "b"} side
 * @param {number[]} held
 * @param {string} where
 * @returns {HTMLElement}
 */
export function drawHand(board, side, held, where) {
  const own = held.filter((kind) => board.kinds[kind][0] === side);
  const hand = Object.assign(document.createElement("div"), { className: "row hand" });
  hand.append(`In ${where}, ${board.sides[side]}:${own.length > 0 ? "" : " none"}`);
  for (const kind of new Set(own)) {
    const picture = shape("svg", { viewBox: "-5 -5 10 10", role: "img", "aria-label": board.kinds[kind][1] });
    picture.append(drawMan(board, kind, {}));
    const count = own.filter((other) => other === kind).length;
    const entry = document.createElement("span");
    entry.append(picture, count > 1 ? `×${count}` : "");
    hand.append(entry);
  }
  return hand;
}

/**
 * What follows a move's text: who moved, what he took and what he became.
 * @param {Film} game
 * @param {Board} board
 * @param {number} index
 * @returns {string}
 */
function effects(game, { cells, kinds }, index) {
  const [from, to, ...captured] = game.steps[index];
  const [before, after] = [menAfter(game, index), menAfter(game, index + 1)];
  /** @type {(men: Map<number, number[]>, cell: number | null) => string} */
  const name = (men, cell) =>
    (men.get(cell ?? -1) ?? []).flatMap((kind) => kinds[kind]?.[1] ?? []).join(" and ");
  const [mover, arrived] = [name(before, from), name(after, to)];
  const taken = captured.map((cell) => {
    const victim = name(before, cell);
    return `${victim && `the ${victim} on `}${cells[cell ?? 0][2]}`;
  });
  const isAlone = [before.get(from ?? -1), after.get(to ?? -1)].every((men) => men?.length === 1);
  return [
    mover || arrived ? ` (${mover || arrived})` : "",
    taken.length > 0 ? `, taking ${taken.join(" and ")}` : "",
    isAlone && mover !== arrived ? `, and is now a ${arrived}`.replace(/ a (?=[aeiou])/, " an ") : "",
  ].join("");
}

/**
 * The outline of the part of the score graph that lies on one side of its axis.
 * @param {(number | null)[]} scores
 * @param {1 | -1} sign
 * @returns {string}
 */
function leadOutline(scores, sign) {
  let latest = 0;
  const points = scores.map((score, index) => {
    latest = score ?? latest;
    return `${index + 1} ${-sign * Math.max(0, Math.tanh((sign * latest) / GRAPH_SCALE))}`;
  });
  return `M0 0 ${points.join(" ")} ${scores.length} 0z`;
}

/**
 * Marks one element of a list as current, and scrolls the list, but not the page, to it.
 * @param {Element} list
 * @param {Element | null | undefined} item
 */
export function makeCurrent(list, item) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!(item instanceof HTMLElement)) return;
  item.setAttribute("aria-current", "true");
  const lowest = item.offsetTop + item.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(item.offsetTop, Math.max(list.scrollTop, lowest));
}

/** A live page replaces its viewer, which must not scroll the page each time. */
let hasFollowedLink = false;

export class GameViewer extends HTMLElement {
  /** @type {Board[]} */ #boards = [];
  /** @type {Game[]} */ #games = [];
  /** @type {Game | undefined} */ #game;
  #ply = 0;

  connectedCallback() {
    ({ boards: this.#boards, games: this.#games } = JSON.parse(this.#part("data").textContent ?? ""));
    this.addEventListener("click", (event) => this.#clicked(event));
    this.addEventListener("focusin", () => this.toggleAttribute("data-used", true));
    this.#part("slider").addEventListener("input", () => this.go(this.#slider.valueAsNumber));
    for (const filter of this.querySelectorAll("[data-filter]")) {
      filter.addEventListener("change", () => this.#filter());
    }
    if (this.#games.length > 0) this.open(this.#games[0].key, 0);
    if (!hasFollowedLink) this.followLink();
  }

  /** Shows the game and the ply that the page's address names. */
  followLink() {
    const [, key, ply] = location.hash.match(/^#watch=([\w-]+):(\d+)$/) ?? [];
    hasFollowedLink = this.#games.some((game) => game.key === key);
    if (hasFollowedLink) this.watch(key, Number(ply));
  }

  /**
   * Opens a game with its board in view.
   * @param {string} key
   * @param {number} ply
   */
  watch(key, ply) {
    this.open(key, ply);
    this.scrollIntoView({ block: "start" });
    this.focus({ preventScroll: true });
  }

  /**
   * Takes the games of a viewer on another page, and opens its first.
   * @param {Element} other
   */
  adopt(other) {
    const { boards, games } = JSON.parse(other.querySelector("[data-part=data]")?.textContent ?? "");
    [this.#boards, this.#games] = [boards, games];
    this.open(games[0].key, 0);
  }

  /**
   * @param {string} key
   * @param {number} ply
   */
  open(key, ply) {
    const game = this.#games.find((candidate) => candidate.key === key);
    if (!game) return;
    this.#game = game;
    this.#slider.max = String(game.moves.length);
    makeCurrent(this.#part("games"), this.querySelector(`.games [data-key="${key}"]`));
    this.#part("caption").textContent = game.caption;
    listMoves(this.#part("moves"), game, game.openingPlies);
    this.#part("moves").scrollTop = 0;
    this.#drawGraph(game);
    this.go(ply);
  }

  /** @param {number} ply Clamped to the game's length. */
  go(ply) {
    const game = this.#game;
    const board = this.#boards.find(({ id }) => id === game?.board);
    if (!game || !board) return;
    this.#ply = Math.max(0, Math.min(game.moves.length, ply));
    // A live page leaves a viewer alone once it has been used.
    if (this.#ply > 0) this.toggleAttribute("data-used", true);
    this.#slider.value = String(this.#ply);
    this.#part("cursor").setAttribute("transform", `translate(${this.#ply})`);
    this.#part("side-a").textContent = `The ${board.sides.a} lead`;
    this.#part("side-b").textContent = `The ${board.sides.b} lead`;
    this.#part("status").textContent = this.#describe(game, board);
    makeCurrent(this.#part("moves"), this.#part("moves").children[this.#ply - 1]);
    this.#part("board").setAttribute("viewBox", board.viewBox);
    this.#part("board").replaceChildren(...drawPosition(board, game, this.#ply));
    this.#drawHands(game, board);
    this.#link(game);
  }

  /**
   * Acts on a key or on a button that is named after one.
   * @param {string} key
   * @returns {boolean} Whether the key means anything here.
   */
  press(key) {
    /** @type {Record<string, number | undefined>} */
    const plies = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };
    const by = plies[key];
    if (by !== undefined) this.go(this.#ply + by);
    return by !== undefined;
  }

  /** @param {string} name */
  #part(name) {
    const part = this.querySelector(`[data-part="${name}"]`);
    if (!part) throw new Error(`the viewer lacks its ${name}`);
    return part;
  }

  get #slider() {
    return /** @type {HTMLInputElement} */ (this.#part("slider"));
  }

  /** @param {MouseEvent} event */
  #clicked(event) {
    const graph = this.#part("graph");
    const target = /** @type {Element} */ (event.target);
    const { press, ply, key } = target.closest("button")?.dataset ?? {};
    if (press) this.press(press);
    else if (ply) this.go(Number(ply));
    else if (key) this.open(key, 0);
    else if (graph.contains(target)) {
      const { left, width } = graph.getBoundingClientRect();
      this.go(Math.round(((event.clientX - left) / width) * Number(this.#slider.max)));
    }
  }

  #filter() {
    const filters = [...this.querySelectorAll("select")].filter(({ value }) => value !== "");
    const items = [...this.#part("games").querySelectorAll("li")];
    for (const item of items) {
      item.hidden = filters.some(({ dataset, value }) => item.dataset[dataset.filter ?? ""] !== value);
    }
    const first = items.find(({ hidden }) => !hidden)?.querySelector("button");
    this.#part("none").toggleAttribute("hidden", Boolean(first));
    if (first?.dataset.key) this.open(first.dataset.key, 0);
  }

  /** @param {Game} game */
  #link({ key, proposal, position, moves }) {
    const experiment = proposal === null ? undefined : location.pathname.match(/^\/experiments\/(\w+)/)?.[1];
    const page = experiment ? `/experiments/${experiment}/games?at=${key}` : "";
    this.#part("link").setAttribute("href", `${page}#watch=${key}:${this.#ply}`);
    this.#part("play").toggleAttribute("hidden", !experiment);
    const game = { experiment: experiment ?? "", proposal: String(proposal), position: position ?? "" };
    const address = new URLSearchParams({ ...game, moves: moves.slice(0, this.#ply).join(" ") });
    if (experiment) this.#part("play").setAttribute("href", `/play#${address}`);
  }

  /** @param {Game} game */
  #drawGraph(game) {
    this.#part("graph").setAttribute("viewBox", `0 -1.05 ${Math.max(1, game.moves.length)} 2.1`);
    this.#part("lead-a").setAttribute("d", leadOutline(game.scores, 1));
    this.#part("lead-b").setAttribute("d", leadOutline(game.scores, -1));
    this.#part("scores").toggleAttribute(
      "hidden",
      game.scores.every((score) => score === null),
    );
  }

  /**
   * @param {Game} game
   * @param {Board} board
   */
  #drawHands(game, board) {
    const hands = Object.entries({ hand: game.hands, prison: game.prisons }).flatMap(([where, stock]) => {
      const held = heldAfter(stock, this.#ply);
      return stock.length > 0 ? [drawHand(board, "b", held, where), drawHand(board, "a", held, where)] : [];
    });
    this.#part("hands").replaceChildren(...hands);
    this.#part("hands").toggleAttribute("hidden", hands.length === 0);
  }

  /**
   * @param {Game} game
   * @param {Board} board
   * @returns {string}
   */
  #describe(game, board) {
    const { sides } = board;
    const index = this.#ply - 1;
    const sentences = [];
    if (index < 0) {
      sentences.push(`The start. ${game.moves.length} plies follow.`);
    } else {
      sentences.push(describeMove(board, game, this.#ply));
      const score = game.scores[index];
      const worth = game.forced[index] ?? `a score of ${Math.abs(score ?? 0)}`;
      if (score) sentences.push(`The engine saw ${worth} for the ${score > 0 ? sides.a : sides.b}.`);
      const chances = game.chances[index];
      if (chances)
        sentences.push(`Chances: ${sides.a} ${chances[2]}%, draw ${chances[1]}%, ${sides.b} ${chances[0]}%.`);
    }
    sentences.push(game.strongholds.filter(({ ply }) => ply <= this.#ply).at(-1)?.text ?? "");
    if (this.#ply === game.moves.length) sentences.push(game.conclusion);
    return sentences.filter(Boolean).join(" ");
  }
}

customElements.define("game-viewer", GameViewer);

/** @returns {GameViewer | null} */
export function viewer() {
  return document.querySelector("game-viewer");
}

// Left and right work whenever the viewer is in sight. The other keys scroll the page unless it has the focus.
document.addEventListener("keydown", (event) => {
  const shown = viewer();
  const target = /** @type {Element} */ (event.target);
  if (!shown || event.altKey || event.ctrlKey || event.metaKey || target.matches("input, select, textarea"))
    return;
  const { top, bottom } = shown.getBoundingClientRect();
  const listens =
    shown.contains(target) || (event.key.startsWith("Arrow") && top < innerHeight && bottom > 0);
  if (listens && shown.press(event.key)) event.preventDefault();
});

document.addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("[data-watch]");
  const shown = viewer();
  if (!link || !shown) return;
  event.preventDefault();
  shown.watch(link.getAttribute("data-watch") ?? "", 0);
});

addEventListener("hashchange", () => viewer()?.followLink());
