// Gives a wrapper case after case, and undoes what each left behind.
"use strict";

const { openSync, readFileSync, readSync, writeSync } = require("fs");
// The answer shares the global object, and may assign to any of these.
const { Buffer, Object, Reflect, process, eval: evaluate } = globalThis;
const world = /** @type {any} */ (globalThis);

const LOOK_UP = "underpar$lookUp";
const folder = process.env.UNDERPAR_BATCH;
delete process.env.UNDERPAR_BATCH;
const ready = openSync(`${folder}/ready`, "r+");
const next = openSync(`${folder}/next`, "r");

/** @type {{globals: any, modules: string[]} | undefined} */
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

/** @param {{globals: any, modules: string[]}} earlier */
function restore({ globals, modules }) {
  for (const name of Reflect.ownKeys(world)) {
    if (!Object.hasOwn(globals, name)) Reflect.deleteProperty(world, name);
  }
  for (const name of Reflect.ownKeys(globals)) Reflect.defineProperty(world, name, globals[name]);
  for (const path of Object.keys(require.cache)) {
    if (path.startsWith(`${module.path}/`) && !modules.includes(path)) delete require.cache[path];
  }
}

/** Ends the last case, and waits for the next. */
function nextInput() {
  if (before) restore(before);
  before ??= { globals: Object.getOwnPropertyDescriptors(world), modules: Object.keys(require.cache) };
  writeSync(ready, "\n");
  readSync(next, Buffer.alloc(1));
  return readFileSync(`${folder}/stdin`, "latin1");
}

module.exports = { canGoOn, compile, lookUp, nextInput };
