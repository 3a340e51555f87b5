// A draft's size, and how far that is from par and from the records.

/** @typedef {{par: number | null, key: "bytes" | "chars" | null, records: Record<string, number>}} Targets */
/** @typedef {{bytes: number, chars: number}} Size */

/** @type {(number: number, noun: string) => string} */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {Size} size */
export const describeSize = ({ bytes, chars }) => `${count(bytes, "byte")} · ${count(chars, "char")}`;

/**
 * @param {Size} size
 * @param {Targets} targets
 * @param {HTMLOptionElement} language
 * @returns {{text: string, isUnder: boolean}[]}
 */
export function distances(size, { par, key, records }, language) {
  /** @type {(own: number, target: number, name: string) => {text: string, isUnder: boolean}} */
  const distance = (own, target, name) => {
    const gap = own === target ? "level with" : `${Math.abs(own - target)} ${own < target ? "under" : "over"}`;
    return own ? { text: `${gap} ${name} (${target})`, isUnder: own < target } : { text: `${name} is ${target}`, isUnder: false };
  };
  const all = par === null ? [] : [distance(size.bytes, par, "par")];
  const best = Math.min(...Object.values(records));
  if (key && best < Infinity) all.push(distance(size[key], best, "the record"));
  if (key && records[language.value] > best) all.push(distance(size[key], records[language.value], `the ${language.text} record`));
  return all;
}
