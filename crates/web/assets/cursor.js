// Lets the keyboard pick the cells of any board that has the role `application`. A pick is a `pick` event.

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The `data-pick` of each board's cursor, by the board's id. @type {Map<string, string>} */
const cursors = new Map();

/**
 * @param {Element} board
 * @returns {SVGPathElement[]}
 */
const targetsOf = (board) => [
  .../** @type {NodeListOf<SVGPathElement>} */ (board.querySelectorAll(".target")),
];

/**
 * @param {SVGPathElement} target
 * @returns {[number, number]}
 */
function centre(target) {
  const { x, y, width, height } = target.getBBox();
  return [x + width / 2, y + height / 2];
}

/**
 * Marks the cursor, which a new drawing of the board has wiped.
 * @param {Element} board
 * @param {string} [pick] Moves it there first.
 * @returns {SVGPathElement | undefined}
 */
export function showCursor(board, pick) {
  if (pick !== undefined) cursors.set(board.id, pick);
  const targets = targetsOf(board);
  const cursor =
    targets.find(({ dataset }) => dataset.pick === cursors.get(board.id)) ?? targets[targets.length >> 1];
  for (const target of targets) target.classList.toggle("cursor", target === cursor);
  const place = [cursor?.dataset.cell, cursor?.dataset.holds].filter(Boolean).join(", ");
  board.setAttribute("aria-label", `At ${place}. The arrow keys move, and space picks.`);
  return cursor;
}

/**
 * The nearest cell that way. Among hexagons no cell may lie straight ahead, and the choice then zigzags.
 * @param {Element} board
 * @param {SVGPathElement} from
 * @param {[number, number]} way
 * @returns {SVGPathElement}
 */
function neighbour(board, from, [right, down]) {
  const [x, y] = centre(from);
  const drift = Math.round((right ? x : y) / 9) % 2 === 0 ? 0.1 : -0.1;
  const ahead = targetsOf(board).flatMap((target) => {
    const [toX, toY] = centre(target);
    const [along, aside] = [(toX - x) * right + (toY - y) * down, right ? toY - y : toX - x];
    return along > 1 && Math.abs(aside) < along ? [{ target, cost: along + Math.abs(aside + drift) }] : [];
  });
  return ahead.sort((one, other) => one.cost - other.cost)[0]?.target ?? from;
}

document.addEventListener("keydown", (event) => {
  const board = /** @type {Element} */ (event.target).closest("svg[role=application]");
  const cursor = board && showCursor(board);
  const way = ARROWS[event.key];
  if (!board || !cursor || event.altKey || event.ctrlKey || event.metaKey) return;
  if (way) showCursor(board, neighbour(board, cursor, way).dataset.pick);
  else if (event.key === " " || event.key === "Enter") {
    board.dispatchEvent(new CustomEvent("pick", { bubbles: true, detail: cursor.dataset.pick }));
  } else return;
  event.preventDefault();
});
