// Every page's script: forms that call the API, keeping the page current, and the editor where there is one.

import { busy, say, send } from "./api.js";
import { setUpEditor } from "./editor.js";
import { follow, hold, refresh } from "./live.js";
import { dropConfirmations, notify, showNotices } from "./notices.js";

/** @param {HTMLFormElement} form */
async function submit(form) {
  const { api = "", then, show, done } = form.dataset;
  const [method, path] = api.split(" ");
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]"));
  const values = [...fields].map((field) => [field.name, field.type === "checkbox" ? field.checked : field.value]);
  dropConfirmations();
  const release = hold();
  const response = await send(method, path, Object.fromEntries(values)).catch((error) => {
    release();
    // What was refused may have been asked from a page that is out of date.
    refresh();
    throw error;
  });
  if (then) return location.assign(then);
  release();
  const secret = show && (await response.json())[show];
  if (done) notify(done, secret);
  else if (secret) say(form, secret, "secret good");
  form.reset();
  await refresh();
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.dataset.api) return;
  event.preventDefault();
  const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
  if (!form.dataset.ask || confirm(form.dataset.ask)) busy(button, () => submit(form));
});

/** @param {Event} event */
const isOnSubmitButton = ({ target }) => target instanceof Element && target.closest("button:not([type=button])");
// The second click of two, or a key that is held, would act on whatever the first has put there.
document.addEventListener("click", (event) => event.detail > 1 && isOnSubmitButton(event) && event.preventDefault());
document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
});

const editor = document.querySelector("form#editor");
if (editor instanceof HTMLFormElement) setUpEditor(editor);
showNotices();
follow();
