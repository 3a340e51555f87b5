// In an interview the server has each draft too, since it hands in the last one when the time is up.

import { send } from "./api.js";
import { fromBase64, toBase64, toBytes, toText } from "./bytes.js";
import { skew } from "./live.js";

/** Between one save and the next, and after one that failed. */
const PAUSE = 300;
const RETRY_PAUSE = 2000;
/** In characters. Browsers take 64 KiB in requests that outlast their page. */
const MOST_TO_OUTLAST = 15000;

/** @param {number} millis */
const sleep = (millis) => new Promise((wake) => setTimeout(wake, millis));

/**
 * Gives the function to call after each change.
 * @param {string} challenge
 * @param {import("./drafts.js").Drafts} drafts
 * @param {(draft: import("./drafts.js").Draft) => void} open
 */
export function setUpSaving(challenge, drafts, open) {
  const status = /** @type {HTMLElement} */ (document.getElementById("saved"));
  /** @type {import("./drafts.js").Program | undefined} What the server has last. */
  let saved;
  let isBusy = true;

  /** @type {(text: string, mood: string) => void} */
  const say = (text, mood) => void Object.assign(status, { textContent: text, className: mood });
  const isRunning = () => Date.parse(document.getElementById("editor")?.dataset.ends ?? "") > Date.now() + skew;
  const isDue = () => (saved ? !drafts.isOpen(saved) : !drafts.isBlank(drafts.current));

  async function saveNow() {
    const { language, style, text, file } = drafts.current;
    const body = { challenge, language, style, file_name: file, source_base64: toBase64(toBytes(text)) };
    await send("PUT", "/api/v1/me/draft", body, { keepalive: text.length < MOST_TO_OUTLAST, signal: AbortSignal.timeout(60000) });
    saved = { language, style, text };
  }

  /** @param {() => Promise<void>} request */
  async function untilItWorks(request) {
    for (;;) {
      try {
        return await request();
      } catch (error) {
        say(`Not saved: ${/** @type {Error} */ (error).message}`, "over");
        await sleep(RETRY_PAUSE);
      }
    }
  }

  async function save() {
    if (isBusy) return;
    isBusy = true;
    while (isDue()) {
      say("Saving…", "faint");
      await untilItWorks(saveNow);
      await sleep(PAUSE);
    }
    say(saved ? "Saved" : "", "faint");
    isBusy = false;
  }

  /** They may have gone on at another computer, so the newest draft opens, whichever has it. */
  async function load() {
    /** @type {{drafts: Record<string, string>[]}} */
    const answer = await (await send("GET", `/api/v1/me/drafts/${encodeURIComponent(challenge)}`)).json();
    const all = answer.drafts.map(({ language, style, file_name, saved_at, source_base64 }) => {
      return drafts.keep({ language, style, text: toText(fromBase64(source_base64)), file: file_name ?? undefined }, Date.parse(saved_at) - skew);
    });
    if (!all.length) return;
    saved = { ...all[0] };
    if (!drafts.isOpen(saved) && Date.parse(answer.drafts[0].saved_at) - skew > drafts.current.at) open(all[0]);
  }

  untilItWorks(load).then(() => ((isBusy = false), save()));
  addEventListener("pagehide", () => isDue() && saveNow().catch(() => {}));
  // Another tab may have saved since, and what is in front of them is what counts.
  addEventListener("focus", () => isRunning() && ((saved = undefined), save()));
  return save;
}
