// Draws a source behind its textarea: colours, white space, unprintable bytes, and the bracket at the caret.

import { element } from "./api.js";
import { STAND_IN, byteOf } from "./bytes.js";

/** @typedef {{comments: {line: string[], block: string[][]}, keywords: Set<string>, hasCodePage: boolean}} Syntax */
/** @typedef {{kind: string, text: string, at: number}} Token */

/** Past this many characters only unprintable bytes are marked, so that typing stays quick. */
const MOST_COLOURED = 20000;
const OPENERS = "([{";
const CLOSERS = ")]}";
const MARKED = new RegExp(`(\t| +|${STAND_IN.source})`);
const UNPRINTABLE = new RegExp(`(${STAND_IN.source})`);

/** @param {string} text */
const literally = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/**
 * It knows of a language only what its table says, so it is rough.
 * @param {string} source
 * @param {Syntax} syntax
 * @returns {Token[]}
 */
function tokenise(source, { comments, keywords, hasCodePage }) {
  const blocks = comments.block.map(([open, close]) => `${literally(open)}[^]*?(?:${literally(close)}|$)`);
  // In Perl and the shells, `$#` starts no comment.
  const lines = comments.line.map((mark) => String.raw`(?<!\$\{?)${literally(mark)}.*`);
  const quoted = ['"', "'", "`"].map((quote) => String.raw`${quote}(?:\\.|[^${quote}\\\n]){0,1000}${quote}`);
  const parts = [
    [...blocks, ...lines].join("|") || "[]",
    [String.raw`0x[\da-fA-F]+|\d+(?:\.\d+)?`, ...(hasCodePage ? [] : quoted)].join("|"),
    hasCodePage ? "[]" : String.raw`[\p{L}_][\p{L}\p{N}_]*`,
  ];
  const pattern = new RegExp(parts.map((part) => `(${part})|`).join("") + " +|[^]", "gu");
  return Array.from(source.matchAll(pattern), ({ 0: text, 1: comment, 2: literal, 3: word, index: at }) => {
    return { kind: comment ? "c" : literal ? "l" : keywords.has(word) ? "k" : "", text, at };
  });
}

/**
 * Gives the bracket beside the caret, and its partner, a kind of their own.
 * @param {Token[]} tokens
 * @param {number} caret
 */
function markBrackets(tokens, caret) {
  const brackets = tokens.filter(({ kind, text }) => !kind && text.length === 1 && (OPENERS + CLOSERS).includes(text));
  const own = brackets.find(({ at }) => at === caret - 1) ?? brackets.find(({ at }) => at === caret);
  if (!own) return;
  own.kind = "unmatched";
  /** @type {Token[]} */
  const open = [];
  for (const bracket of brackets) {
    const last = open[open.length - 1];
    if (OPENERS.includes(bracket.text)) open.push(bracket);
    else if (last?.text === OPENERS[CLOSERS.indexOf(bracket.text)]) {
      open.pop();
      if (own === last || own === bracket) last.kind = bracket.kind = "matched";
    }
  }
}

/**
 * Each line, as runs of one kind.
 * @param {Token[]} tokens
 */
function intoLines(tokens) {
  /** @type {string[][][]} */
  const lines = [[]];
  for (const { kind, text } of tokens) {
    for (const [at, part] of text.split("\n").entries()) {
      if (at) lines.push([]);
      const runs = lines[lines.length - 1];
      if (runs[runs.length - 1]?.[0] === kind) runs[runs.length - 1][1] += part;
      else if (part) runs.push([kind, part]);
    }
  }
  return lines;
}

/** @param {string} text */
function mark(text) {
  if (!STAND_IN.test(text)) return element("span", { className: text === "\t" ? "tab" : "space" }, text);
  const byte = element("span", { className: "byte" }, text);
  byte.dataset.hex = byteOf(text).toString(16).padStart(2, "0").toUpperCase();
  return byte;
}

/** @param {string[][]} runs */
function drawLine(runs) {
  const line = element("div", {});
  for (const [kind, text] of runs) {
    const run = line.appendChild(element("span", { className: kind }));
    for (const [at, part] of text.split(kind === "plain" ? UNPRINTABLE : MARKED).entries()) run.append(at % 2 ? mark(part) : part);
  }
  return line;
}

/**
 * Gives the function that draws. It replaces only the lines that have changed.
 * @param {Element} container
 */
export function highlighter(container) {
  /** @type {string[]} */
  let drawn = [];
  /** @type {(source: string, caret: number, syntax: Syntax) => void} */
  return (source, caret, syntax) => {
    const tokens = source.length > MOST_COLOURED ? [{ kind: "plain", text: source, at: 0 }] : tokenise(source, syntax);
    markBrackets(tokens, caret);
    const lines = intoLines(tokens);
    const wanted = lines.map((runs) => JSON.stringify(runs));
    const most = Math.min(drawn.length, wanted.length);
    let head = 0;
    let tail = 0;
    while (head < most && drawn[head] === wanted[head]) head++;
    while (head + tail < most && drawn[drawn.length - 1 - tail] === wanted[wanted.length - 1 - tail]) tail++;
    const old = [...container.children];
    const fresh = document.createDocumentFragment();
    for (const runs of lines.slice(head, lines.length - tail)) fresh.append(drawLine(runs));
    for (const line of old.slice(head, old.length - tail)) line.remove();
    container.insertBefore(fresh, old[old.length - tail] ?? null);
    drawn = wanted;
  };
}
