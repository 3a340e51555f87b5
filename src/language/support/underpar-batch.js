// Gives a wrapper case after case, and undoes what each left behind.
"use strict";

const { openSync, readFileSync, readSync, writeSync } = require("fs");
const { dirname } = require("path");
// The answer shares the global object, and may assign to any of these.
const { Buffer, Object, Reflect, Set, console, process, eval: evaluate } = globalThis;
const world = /** @type {any} */ (globalThis);

const LOOK_UP = "underpar$lookUp";
const OWN_FILES = `${dirname(require.resolve("./call.js"))}/`;
const folder = process.env.UNDERPAR_BATCH;
delete process.env.UNDERPAR_BATCH;
const ready = openSync(`${folder}/ready`, "r+");
const next = openSync(`${folder}/next`, "r");

/** @typedef {{globals: any, builtIns: [object, Set<string | symbol>][], modules: string[]}} State */

/** @type {State | undefined} */
let before;
let runs = 0;

/** A script's `let` could not be declared twice, but that of an `eval` stays its own, and its `var` can be deleted.
 * The count keeps V8 from reusing what it has compiled and optimised. @param {string} code */
function compile(code) {
  const exposed = `function ${LOOK_UP}(code) { return eval(code); } let ${LOOK_UP}$ = (this.${LOOK_UP} = ${LOOK_UP});`;
  return () => evaluate(`${code}\n;${exposed} // ${runs++}`);
}

/** @param {string} code */
function lookUp(code) {
  return world[LOOK_UP](code);
}

/** Whether the answer has left nothing that only the end of the process would deal with. */
function canGoOn() {
  const resources = /** @type {any} */ (process).getActiveResourcesInfo?.() ?? [];
  const isIdle = resources.every((/** @type {string} */ kind) => kind === "PipeWrap");
  return isIdle && !process.exitCode && process.listenerCount("exit") === 0;
}

/** @returns {State} */
function save() {
  const globals = Object.getOwnPropertyDescriptors(world);
  const values = Object.values(globals).map(({ value }) => value).filter((value) => value !== console && value !== process);
  const owners = [...values, ...values.map((value) => value?.prototype)].filter((value) => value === Object(value));
  return {
    globals,
    builtIns: owners.map((owner) => [owner, new Set(Reflect.ownKeys(owner))]),
    modules: Object.keys(require.cache),
  };
}

/** @param {State} earlier */
function restore({ globals, builtIns, modules }) {
  for (const [owner, known] of builtIns) {
    for (const name of Reflect.ownKeys(owner)) if (!known.has(name)) Reflect.deleteProperty(owner, name);
  }
  for (const name of Reflect.ownKeys(globals)) Reflect.defineProperty(world, name, globals[name]);
  // It keeps counts, timers and an indent.
  world.console = new console.Console(process.stdout, process.stderr);
  for (const path of Object.keys(require.cache)) {
    if (path.startsWith(OWN_FILES) && !modules.includes(path)) delete require.cache[path];
  }
}

/** Ends the last case, and waits for the next. */
function nextInput() {
  if (before) restore(before);
  before ??= save();
  writeSync(ready, "\n");
  readSync(next, Buffer.alloc(1));
  return readFileSync(`${folder}/stdin`, "latin1");
}

module.exports = { canGoOn, compile, lookUp, nextInput };
