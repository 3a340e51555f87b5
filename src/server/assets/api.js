// Requests that change something, and saying what came of them.

/**
 * Throws the server's own sentence if it refuses.
 * @param {string} method
 * @param {string} path
 * @param {object} body
 * @returns {Promise<Response>}
 */
export async function send(method, path, body) {
  const headers = { "Content-Type": "application/json", "X-CSRF-Token": document.body.dataset.csrf ?? "" };
  const response = await fetch(path, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("the server cannot be reached; try again");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  const guess = response.status > 500 ? "the server is down or restarting; try again" : "the request was refused";
  throw new Error(error ?? `${guess} (status ${response.status})`);
}

/**
 * @param {HTMLFormElement} form
 * @param {string} text
 * @param {string} mood
 */
export function say(form, text, mood) {
  Object.assign(/** @type {HTMLOutputElement} */ (form.querySelector("output")), { textContent: text, className: mood });
}

/**
 * Does one piece of work for a button at a time, and shows in its form why that failed.
 * @param {HTMLButtonElement} button
 * @param {() => Promise<void>} work
 */
export async function busy(button, work) {
  const form = /** @type {HTMLFormElement} */ (button.form);
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  say(form, "", "");
  try {
    await work();
  } catch (error) {
    say(form, /** @type {Error} */ (error).message, "bad");
  }
  button.ariaBusy = null;
}
