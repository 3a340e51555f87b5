// The editor. What it counts is what it sends, as bytes, so no newline or encoding can change on the way.

import { busy, say, send } from "./api.js";
import { refresh } from "./live.js";

const encoder = new TextEncoder();
const strictDecoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/**
 * @param {Uint8Array} bytes
 * @returns {string | undefined}
 */
function asText(bytes) {
  try {
    return strictDecoder.decode(bytes);
  } catch {
    return undefined;
  }
}

/**
 * As the judge counts: a character each, and one for each byte that is not UTF-8.
 * @param {Uint8Array} bytes
 */
function countChars(bytes) {
  let chars = 0;
  for (let at = 0; at < bytes.length; chars++) {
    const length = bytes[at] < 0xc2 ? 1 : bytes[at] < 0xe0 ? 2 : bytes[at] < 0xf0 ? 3 : 4;
    at += length > 1 && asText(bytes.subarray(at, at + length)) ? length : 1;
  }
  return chars;
}

/**
 * @param {Uint8Array} bytes
 * @param {DOMStringMap} language
 */
function describeSize(bytes, language) {
  const { codePage, recognise } = language;
  const text = codePage === undefined ? undefined : asText(bytes);
  const chars = recognise === "executable" ? bytes.length : countChars(bytes);
  const size = text !== undefined && [...text].every((char) => codePage?.includes(char)) ? chars : bytes.length;
  return `${size} ${size === 1 ? "byte" : "bytes"} · ${chars} ${chars === 1 ? "char" : "chars"}`;
}

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/**
 * Storage can be full or forbidden, and the editor must work without it.
 * @param {string} key
 * @param {object} [value]
 * @returns {Record<string, string>}
 */
function stored(key, value) {
  try {
    if (value) localStorage.setItem(key, JSON.stringify(value));
    return JSON.parse(localStorage.getItem(key) ?? "{}");
  } catch {
    return {};
  }
}

/** @param {HTMLFormElement} form */
export function setUpEditor(form) {
  /** @type {(selector: string) => any} */
  const find = (selector) => document.querySelector(selector);
  /** @type {HTMLTextAreaElement[]} */
  const [source, input] = [find("[name=source]"), find("[name=input]")];
  /** @type {HTMLSelectElement[]} */
  const [language, style] = [find("[name=language]"), find("[name=style]")];
  /** @type {HTMLInputElement} */
  const picker = find("[name=file]");
  const { challenge, handle } = form.dataset;
  const [draftKey, habitKey, most] = [`draft/${handle}/${challenge}`, `language/${handle}`, Number(form.dataset.most)];
  /** @type {{name: string, bytes: Uint8Array, draft: string} | undefined} */
  let upload;

  const content = () => upload?.bytes ?? encoder.encode(source.value);

  /** @type {(select: HTMLSelectElement, test: (option: HTMLOptionElement) => unknown) => void} */
  const choose = (select, test) => {
    select.value = [...select.options].find(test)?.value ?? select.value;
  };

  function update() {
    const traits = language.selectedOptions[0]?.dataset ?? {};
    for (const option of style.options) option.disabled = option.value.startsWith("fn") && !("functions" in traits);
    if (style.selectedOptions[0]?.disabled) choose(style, (option) => !option.disabled);
    const bytes = content();
    Object.assign(find("#count"), { textContent: describeSize(bytes, traits), className: bytes.length > most ? "over" : "" });
    source.readOnly = upload !== undefined;
    find("#upload").hidden = upload === undefined;
    find("#upload span").textContent = upload && `${upload.name} is sent byte for byte.`;
  }

  /** Starter code follows the language, until it has been edited. */
  function offerStarter() {
    const starters = [...language.options].map((option) => option.dataset.starter);
    if (upload || (source.value && !starters.includes(source.value))) return;
    const starter = language.selectedOptions[0]?.dataset.starter;
    source.value = (style.value === "fn" && starter) || "";
  }

  function save() {
    update();
    stored(draftKey, { source: upload?.draft ?? source.value, language: language.value, style: style.value, input: input.value });
    stored(habitKey, { language: language.value });
  }

  /** @param {File} file */
  async function takeFile(file) {
    if (file.size > most) return say(form, `${file.name} is ${file.size} bytes, past this contest's limit of ${most}`, "bad");
    upload = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()), draft: upload?.draft ?? source.value };
    source.value = asText(upload.bytes) ?? "(not text)";
    const [extension, tag] = file.name.toLowerCase().split(".").slice(1).reverse();
    const kind = source.value.startsWith("#!") ? "shebang" : upload.bytes[0] === 0x7f ? "executable" : "";
    choose(language, (option) => option.dataset.recognise === kind);
    choose(language, (option) => option.dataset.extensions?.split(" ").includes(extension));
    choose(style, (option) => option.value === ("starter" in language.selectedOptions[0].dataset ? "fn" : "stdin"));
    choose(style, (option) => [extension, tag].includes(option.value));
    say(form, "", "");
    update();
  }

  /** @type {(path: string, more?: object) => Promise<Response>} */
  const offer = (path, more) =>
    send("POST", path, { challenge, language: language.value, style: style.value, source_base64: toBase64(content()), ...more });

  /** @param {object} [more] */
  const tryOut = (more) =>
    busy(find(more ? "#run" : "#try"), async () => {
      const answer = new DOMParser().parseFromString(await (await offer("/trials", more)).text(), "text/html");
      find("#trial").replaceChildren(...answer.body.childNodes);
      find("#trial").scrollIntoView({ block: "nearest" });
    });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (find("#submit").disabled) return;
    busy(find("#submit"), async () => {
      await offer("/api/v1/submissions");
      refresh().then(() => {
        find("#trial").replaceChildren();
        find("#latest").scrollIntoView({ block: "nearest" });
      });
    });
  });
  language.addEventListener("change", () => {
    if ("starter" in language.selectedOptions[0].dataset && !source.value) choose(style, (option) => option.value === "fn");
  });
  for (const select of [language, style]) select.addEventListener("change", () => (offerStarter(), save()));
  form.addEventListener("input", save);
  find("#try").addEventListener("click", () => tryOut());
  find("#run").addEventListener("click", () => tryOut({ input: input.value }));
  find("#choose").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => picker.files?.length && takeFile(picker.files[0]).finally(() => (picker.value = "")));
  find("#upload button").addEventListener("click", () => {
    [source.value, upload] = [upload?.draft ?? "", undefined];
    update();
    source.focus();
  });

  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (event.target === input) tryOut({ input: input.value });
    else form.requestSubmit();
  });
  let isLeaving = false;
  source.addEventListener("keydown", (event) => {
    if (event.key === "Tab" && !isLeaving && !event.shiftKey && !source.readOnly) {
      event.preventDefault();
      // Unlike setting the value, this can be undone.
      document.execCommand("insertText", false, "\t");
    }
    isLeaving = event.key === "Escape";
  });

  const draft = { ...stored(habitKey), ...stored(draftKey) };
  [source.value, input.value] = [draft.source ?? "", draft.input ?? ""];
  choose(language, (option) => option.value === draft.language);
  choose(style, (option) => option.value === draft.style);
  offerStarter();
  update();
}
