// Every page's script: forms that call the API, live parts, and the editor where there is one.

import { busy, say, send } from "./api.js";
import { setUpEditor } from "./editor.js";
import { follow, refresh } from "./live.js";

/** @param {HTMLFormElement} form */
async function submit(form) {
  const { api = "", then, show, done } = form.dataset;
  const [method, path] = api.split(" ");
  const fields = [...form.querySelectorAll("input")];
  const values = fields.map((field) => [field.name, field.type === "checkbox" ? field.checked : field.value]);
  const answer = await (await send(method, path, Object.fromEntries(values))).json();
  if (then) return location.assign(then);
  if (show) return say(form, answer[show], "secret good");
  form.reset();
  say(form, done ?? "", "good");
  await refresh();
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.dataset.api) return;
  event.preventDefault();
  const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
  if (!form.dataset.ask || confirm(form.dataset.ask)) busy(button, () => submit(form));
});

const editor = document.querySelector("form#editor");
if (editor instanceof HTMLFormElement) setUpEditor(editor);
follow();
