// Undo and redo for one draft. The browser's own forgets everything when a script sets the text.

/** @typedef {{text: string, start: number, end: number}} State */

/** Of all its states together. */
const MOST_CHARS = 8e6;
/** Edits of one kind that follow each other this closely are undone together. */
const PAUSE = 1000;
const JOINING = ["insertText", "deleteContentBackward", "deleteContentForward"];

export class History {
  /** @type {State[]} */
  past = [];
  /** @type {State[]} */
  future = [];
  #last = { kind: "", time: 0, caret: 0 };

  /**
   * @param {State} before
   * @param {State} after
   * @param {string} kind The edit's `inputType`.
   */
  record(before, after, kind) {
    const last = this.#last;
    const isInPlace = before.start === last.caret && before.end === last.caret;
    const goesOn = kind === "insertCompositionText" || (JOINING.includes(kind) && isInPlace && Date.now() - last.time < PAUSE);
    if (!goesOn || kind !== last.kind) this.past.push(before);
    this.#last = { kind, time: Date.now(), caret: after.end };
    this.future = [];
    let chars = this.past.reduce((sum, { text }) => sum + text.length, 0);
    while (chars > MOST_CHARS && this.past.length > 1) chars -= this.past.shift()?.text.length ?? 0;
  }

  /**
   * Gives the state to go to, if there is one.
   * @param {"undo" | "redo"} way
   * @param {State} now
   */
  step(way, now) {
    const state = (way === "undo" ? this.past : this.future).pop();
    if (state) (way === "undo" ? this.future : this.past).push(now);
    this.endStep();
    return state;
  }

  /** The next edit is undone on its own. */
  endStep() {
    this.#last.kind = "";
  }
}
