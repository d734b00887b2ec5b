// The experiment that is being written. It is kept in the browser with its history, and with the edits
// that the server has yet to make, so that a reload or a lost connection costs nothing.

/**
 * @typedef {{op: string, key?: string, value?: string}} Edit
 * @typedef {{text: string, view: object, past: string[], future: string[], edits: Edit[]}} Kept
 */

const KEY = "bismar-draft";
/** A browser stores about five million for a site. */
const HISTORY_CHARS = 1_500_000;
/** Typing in one place is one step of the history, unless it pauses for so long. */
const PAUSE_MILLIS = 1500;

export class Draft {
  /** @type {Kept} */ kept;
  #lastChange = { place: "", time: 0 };

  /** @param {string} text For a browser that has no draft yet. */
  constructor(text) {
    this.kept = { text, view: {}, past: [], future: [], edits: [] };
    this.load();
  }

  load() {
    this.kept = { ...this.kept, ...JSON.parse(localStorage.getItem(KEY) ?? "{}") };
  }

  save() {
    const { past } = this.kept;
    while (past.length > 1 && past.reduce((sum, { length }) => sum + length, 0) > HISTORY_CHARS) past.shift();
    localStorage.setItem(KEY, JSON.stringify(this.kept));
  }

  /**
   * @param {string} text
   * @param {string} place Where it was typed, if it was.
   */
  change(text, place = "") {
    const { kept } = this;
    if (text === kept.text) return;
    const goesOn =
      place !== "" && place === this.#lastChange.place && Date.now() - this.#lastChange.time < PAUSE_MILLIS;
    if (!goesOn) kept.past.push(kept.text);
    [kept.text, kept.future] = [text, []];
    this.#lastChange = { place, time: Date.now() };
    this.save();
  }

  /**
   * Undoes from `past` to `future`, or redoes the other way.
   * @param {"past" | "future"} from
   * @param {"past" | "future"} to
   */
  travel(from, to) {
    const text = this.kept[from].pop();
    if (text === undefined) return;
    this.kept[to].push(this.kept.text);
    this.kept.text = text;
    this.#lastChange.place = "";
    this.save();
  }
}
