// Turns a player's picks into one of the legal moves. It knows no rules: each move says what it takes to make it.

/**
 * @typedef {object} Move
 * @property {string} text
 * @property {number | null} dropped The kind that is taken from the hand first.
 * @property {number[]} cells
 * @property {number | null} becomes
 */

/**
 * A pick is a cell's number, or `h` and a kind in hand.
 * @param {Move} move
 * @returns {string[]}
 */
export const picksOf = ({ dropped, cells }) => [
  ...(dropped === null ? [] : [`h${dropped}`]),
  ...cells.map(String),
];

export class Picker {
  /** @type {string[]} */ picks = [];
  #moves;

  /** @param {Move[]} moves */
  constructor(moves) {
    this.#moves = moves.map((move) => ({ move, picks: picksOf(move) }));
    this.clear();
  }

  /** Where a player can only drop one kind, it is picked already. */
  clear() {
    this.picks = [];
    const first = [...this.next];
    if (first.length === 1 && first[0].startsWith("h")) this.picks = first;
  }

  /** @returns {Set<string>} What may be picked now. */
  get next() {
    return new Set(this.#open.flatMap(({ picks }) => picks[this.picks.length] ?? []));
  }

  /** @returns {Move[]} The moves that need no further pick, among which the player must choose. */
  get choices() {
    const isPlain = this.picks.length === 1 && this.picks[0].startsWith("h");
    const ready = this.#open.filter(({ picks }) => picks.length === this.picks.length);
    // A pass must stay in reach where a drop is picked already.
    return (isPlain ? this.#moves.filter(({ picks }) => picks.length === 0) : ready).map(({ move }) => move);
  }

  get #open() {
    return this.#moves.filter(({ picks }) => this.picks.every((pick, index) => picks[index] === pick));
  }

  /**
   * A pick that leads nowhere begins again.
   * @param {string} pick
   * @returns {Move | undefined} The move, once only one is left.
   */
  pick(pick) {
    const isAgain = this.picks.at(-1) === pick && !this.next.has(pick);
    if (isAgain && this.picks.length > 1 && this.choices.length === 1) return this.choices[0];
    if (!this.next.has(pick)) this.clear();
    if (!isAgain && this.next.has(pick)) this.picks.push(pick);
    return this.picks.at(-1) === pick && this.next.size === 0 && this.choices.length === 1
      ? this.choices[0]
      : undefined;
  }
}
