// Calls the function that an answer ends with.
"use strict";

const { readFileSync } = require("fs");
const { createRequire } = require("module");
const { dirname } = require("path");
const { Script } = require("vm");
// The answer shares the global object, and may assign to any of these.
const { BigInt, Buffer, Math, Number, Promise, String, Symbol, process } = globalThis;

const MARKER = "\0returned\0";
const NAME = String.raw`[\p{ID_Continue}$]+`;
const DECLARATION = new RegExp(String.raw`\b(?:(?:async\s+)?function\b[\s*]*(${NAME})?|(var|let|const)\s)`, "gu");
const DECLARATOR = new RegExp(String.raw`(?:^\w+\s|,)\s*(${NAME})\s*=`, "gu");
const PARAMETERS = String.raw`(?:${NAME}|\([^()]*\))\s*=>\s*`;
const CURRIED = new RegExp(String.raw`^${PARAMETERS}(?:${NAME}\s*=\s*)?${PARAMETERS}`, "u");

/** @param {string} line */
function argument(line) {
  const body = line.slice(1);
  if (line[0] === "s") return Buffer.from(body, "hex").toString();
  return Number.isSafeInteger(Number(body)) ? Number(body) : BigInt(body);
}

/** Node exposes no parser, so questions about syntax are put to its compiler. @param {string} code */
function compiles(code) {
  try {
    new Script(code);
    return true;
  } catch {
    return false;
  }
}

/** The last match outside all brackets, strings and comments. @param {string} code @param {RegExp} pattern */
function lastAtTopLevel(code, pattern) {
  return [...code.matchAll(pattern)].reverse().find(({ index }) => {
    const before = code.slice(0, index);
    return compiles(before) && !compiles(`${before}@`);
  });
}

/** A script's value is that of its last expression, so a final declaration needs one. @param {string} source */
function endWithExpression(source) {
  const declaration = lastAtTopLevel(source, DECLARATION);
  if (!declaration) return source;
  const { 1: name, 2: keyword, index } = declaration;
  const rest = source.slice(index);
  const statement = keyword ? rest.replace(keyword, "var") : `0,${rest}`;
  // Exactly one statement fits between `if` and `else`.
  if (!compiles(`if(0)${statement}\nelse;`)) return source;
  if (keyword) return `${source}\n;${lastAtTopLevel(statement, DECLARATOR)?.[1]}`;
  return name ? `${source}\n;${name}` : `${source.slice(0, index)};${statement}`;
}

/** @param {string} path @returns {Function} */
function load(path) {
  // What Node gives any program.
  const exports = {};
  const locals = { require: createRequire(path), module: { exports }, exports };
  Object.assign(globalThis, locals, { __filename: path, __dirname: dirname(path) });
  const answer = new Script(endWithExpression(readFileSync(path, "utf8")), { filename: path }).runInThisContext();
  if (typeof answer !== "function") {
    process.stderr.write("the answer must end with a function: an expression, an assignment or a declaration\n");
    process.exit(1);
  }
  return answer;
}

/** @param {Function} answer @param {unknown[]} values @returns {unknown} */
function call(answer, values) {
  const taken = Math.max(answer.length, 1);
  if (taken >= values.length) return answer(...values);
  // In `(a,s=0)=>b=>…` the second value is for `b`; in `(a,b=0)=>…` and `(...a)=>…` it is needed now.
  const result = answer(...(CURRIED.test(String(answer)) ? values.slice(0, taken) : values));
  return typeof result === "function" ? call(result, values.slice(taken)) : result;
}

/** @param {number} number @returns {string} */
function decimal(number) {
  if (Number.isInteger(number)) return String(BigInt(number));
  if (Number.isNaN(number)) return "nan";
  if (number < 0) return `-${decimal(-number)}`;
  if (number === Infinity) return "inf";
  const [digits, exponent] = String(number).split("e");
  return exponent ? `0.${"0".repeat(-exponent - 1)}${digits.replace(".", "")}` : digits;
}

/** @param {any} value */
function isList(value) {
  return typeof value === "object" && Symbol.iterator in value && !(value instanceof String);
}

/** @param {any} value @returns {string} */
function line(value) {
  if (value === undefined || value === null) return "";
  if (isList(value)) return [...value].map(line).join(" ");
  return typeof value === "number" || typeof value === "boolean" ? decimal(Number(value)) : String(value);
}

/** @param {any} value */
function lines(value) {
  if (value === undefined || value === null) return "";
  return (isList(value) ? [...value] : [value]).map((item) => `${line(item)}\n`).join("");
}

process.argv.splice(1, 1);
const values = readFileSync(0, "utf8").split("\n").filter(Boolean).map(argument);
Promise.resolve(call(load(process.argv[1]), values)).then((value) => {
  const text = lines(value);
  // Timers may have more to print.
  process.once("beforeExit", () => process.stdout.write(MARKER + text));
});
