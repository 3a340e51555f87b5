// The text area of the editor: typing, the clipboard and undo, each exact on bytes. `bytes.js` says how it holds them.

import { fromPlainText, isOneCharacter, toBytes, toPlainText, toText } from "./bytes.js";
import { highlighter } from "./highlight.js";
import { History } from "./history.js";

/** On the clipboard beside the plain text, which cannot hold every byte. */
const EXACT = "application/x-underpar-source";

const PAGE_LINES = 10;

export class Code {
  history = new History();
  /** @type {import("./highlight.js").Syntax} */
  #syntax = { comments: { line: [], block: [] }, keywords: new Set(), hasCodePage: false };
  #state = { text: "", start: 0, end: 0 };
  #area;
  #draw;
  #onEdit;
  #indents;
  /** True until they type or click here, so that someone who is only tabbing through is not caught. */
  #tabLeaves = true;

  /**
   * @param {HTMLElement} root
   * @param {boolean} indents With spaces, and on each new line, which a golfer would have to pay for.
   * @param {(text: string) => void} onEdit
   */
  constructor(root, indents, onEdit) {
    this.#indents = indents;
    const area = /** @type {HTMLTextAreaElement} */ (root.querySelector("textarea"));
    this.#area = area;
    this.#draw = highlighter(/** @type {Element} */ (root.querySelector(".lines")));
    this.#onEdit = onEdit;
    area.addEventListener("beforeinput", (event) => this.#beforeInput(event));
    area.addEventListener("input", (event) => {
      const { inputType = "", isComposing } = /** @type {InputEvent} */ (event);
      this.#edited(inputType, isComposing);
    });
    area.addEventListener("compositionstart", () => this.history.endStep());
    area.addEventListener("compositionend", () => this.#edited("insertCompositionText", false));
    area.addEventListener("keydown", (event) => this.#onKey(event));
    area.addEventListener("pointerdown", () => (this.#tabLeaves = false));
    area.addEventListener("copy", (event) => this.#copy(event));
    area.addEventListener("cut", (event) => this.#copy(event) && this.insert(""));
    area.addEventListener("paste", (event) => this.#paste(event));
    area.addEventListener("focus", () => this.#show());
    area.addEventListener("blur", () => ((this.#tabLeaves = true), this.#show()));
    document.addEventListener("selectionchange", () => document.activeElement === area && this.#show());
  }

  /**
   * With no text, it shows that there is nothing to edit.
   * @param {string | undefined} text
   * @param {History} history
   * @param {import("./highlight.js").Syntax} syntax
   */
  load(text, history, syntax) {
    this.history = history;
    this.#syntax = syntax;
    this.#area.readOnly = text === undefined;
    const shown = text ?? "(not shown)";
    if (shown !== this.#area.value) this.#area.value = shown;
    this.#state = this.#now();
    this.#show();
  }

  lock() {
    this.#area.readOnly = true;
  }

  focus() {
    this.#area.focus();
  }

  /**
   * In place of the selection.
   * @param {string} text
   */
  insert(text) {
    if (this.#area.readOnly) return;
    this.#state = this.#now();
    this.#area.setRangeText(text, this.#state.start, this.#state.end, "end");
    this.#edited("", false);
    this.#reveal();
  }

  /** @param {"undo" | "redo"} way */
  step(way) {
    const state = this.#area.readOnly ? undefined : this.history.step(way, this.#now());
    if (!state) return;
    this.#state = state;
    this.#area.value = state.text;
    this.#area.setSelectionRange(state.start, state.end);
    this.#show();
    this.#onEdit(state.text);
    this.#reveal();
  }

  #now() {
    return { text: this.#area.value, start: this.#area.selectionStart, end: this.#area.selectionEnd };
  }

  #show() {
    const { text, start, end } = this.#now();
    this.#draw(text, document.activeElement === this.#area && start === end ? end : -1, this.#syntax);
  }

  /** A browser scrolls to the caret only for what is typed. */
  #reveal() {
    const { text, end } = this.#now();
    this.#area.previousElementSibling?.children[text.slice(0, end).split("\n").length - 1]?.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {string} kind
   * @param {boolean} isComposing Changing the text then would break off an input method.
   */
  #edited(kind, isComposing) {
    const typed = this.#now();
    const text = isComposing ? typed.text : toText(toBytes(typed.text));
    if (text !== typed.text) {
      const caret = toText(toBytes(typed.text.slice(0, typed.end))).length;
      this.#area.value = text;
      this.#area.setSelectionRange(caret, caret);
    }
    if (text === this.#state.text) return;
    this.history.record(this.#state, this.#now(), kind);
    this.#state = this.#now();
    this.#tabLeaves = false;
    this.#show();
    this.#onEdit(text);
  }

  /** @param {InputEvent} event */
  #beforeInput(event) {
    this.#state = this.#now();
    // A replacement is the system's idea: smart quotes, dashes, or a correction.
    if (["historyUndo", "historyRedo", "insertReplacementText"].includes(event.inputType)) event.preventDefault();
    if (event.inputType.startsWith("history")) this.step(event.inputType === "historyUndo" ? "undo" : "redo");
    const { text, start, end } = this.#state;
    if (start !== end || !event.inputType.startsWith("deleteContent")) return;
    // An invisible character goes whole, and not a byte at a time.
    const spans = [2, 3, 4].map((length) => (event.inputType.endsWith("Backward") ? [start - length, start] : [start, start + length]));
    const [from, to] = spans.find(([from, to]) => from >= 0 && isOneCharacter(text.slice(from, to))) ?? [];
    if (from === undefined) return;
    event.preventDefault();
    this.#area.setSelectionRange(from, to);
    this.insert("");
  }

  /**
   * The textarea never scrolls, so the browser does not do this.
   * @param {number} lines
   */
  #moveBy(lines) {
    const { text, end } = this.#now();
    const all = text.split("\n");
    const line = Math.max(0, text.slice(0, end).split("\n").length - 1 + lines);
    const caret = Math.min(text.length, all.slice(0, line).reduce((sum, { length }) => sum + length + 1, 0));
    this.#area.setSelectionRange(caret, caret);
    this.#reveal();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const key = event.key.toLowerCase();
    // With Alt, it is AltGr typing a character.
    const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
    if (key === "tab" && !this.#tabLeaves && !event.shiftKey && !isCommand && !this.#area.readOnly) {
      event.preventDefault();
      this.insert(this.#indents && !/^\t/m.test(this.#area.value) ? "    " : "\t");
    } else if (key === "enter" && this.#indents && !isCommand && !event.isComposing) {
      event.preventDefault();
      const before = this.#area.value.slice(0, this.#area.selectionStart);
      this.insert(`\n${before.slice(before.lastIndexOf("\n") + 1).match(/^[ \t]*/)?.[0]}`);
    } else if (key.startsWith("page") && !isCommand && !event.shiftKey) {
      event.preventDefault();
      this.#moveBy(key === "pageup" ? -PAGE_LINES : PAGE_LINES);
    } else if (isCommand && (key === "z" || key === "y")) {
      event.preventDefault();
      this.step(key === "y" || event.shiftKey ? "redo" : "undo");
    }
    if (key !== "tab" && key !== "shift") this.#tabLeaves = key === "escape";
  }

  /** @param {ClipboardEvent} event */
  #copy(event) {
    const { text, start, end } = this.#now();
    if (start === end) return false;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", toPlainText(text.slice(start, end)));
    event.clipboardData?.setData(EXACT, text.slice(start, end));
    return true;
  }

  /** @param {ClipboardEvent} event */
  #paste(event) {
    const data = event.clipboardData;
    // Windows puts a CR before each newline on its clipboard.
    const text = data?.getData(EXACT) || fromPlainText(data?.getData("text/plain").replaceAll("\r\n", "\n") ?? "");
    event.preventDefault();
    if (text) this.insert(text);
  }
}
