// Keeps a page current: its `data-live` parts, its times and its countdowns.

const BOARD_PAUSE = 1000;
const CLOCK_PAUSE = 2000;
const FOCUSABLE = "a, button, input, summary";

const page = document.body.dataset;
const skew = Number(page.now) - Date.now();
const momentFormat = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
/** What the server last sent for each part, since the script changes what is shown. */
const sent = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));
let latest = Promise.resolve();
let isQueued = false;

/** @param {number} millis */
function timeLeft(millis) {
  const seconds = Math.max(0, Math.ceil(millis / 1000));
  if (seconds >= 2 * 86400) return `in ${Math.floor(seconds / 86400)} days`;
  const rest = [Math.floor(seconds / 60) % 60, seconds % 60].map((part) => String(part).padStart(2, "0"));
  return `in ${Math.floor(seconds / 3600)}:${rest.join(":")}`;
}

/** @param {NodeListOf<HTMLTimeElement>} times */
function showTimes(times) {
  for (const time of times) {
    const at = Date.parse(time.dateTime);
    time.textContent = time.className === "countdown" ? timeLeft(at - Date.now() - skew) : momentFormat.format(at);
  }
}

/**
 * @param {Element} part
 * @param {Element} fresh
 */
function swap(part, fresh) {
  const isBeingTyped = [...part.querySelectorAll("input")].some((field) => field.value !== field.defaultValue && field.type === "text" && field === document.activeElement);
  if (isBeingTyped || sent.get(part.id) === fresh.innerHTML) return;
  sent.set(part.id, fresh.innerHTML);
  const focused = [...part.querySelectorAll(FOCUSABLE)].findIndex((control) => control === document.activeElement);
  part.replaceChildren(...fresh.childNodes);
  showTimes(part.querySelectorAll("time"));
  /** @type {HTMLElement | undefined} */ (part.querySelectorAll(FOCUSABLE)[focused])?.focus({ preventScroll: true });
}

async function fetchAgain() {
  isQueued = false;
  const response = await fetch(location.href, { headers: { "X-Live": "1" } });
  if (response.redirected) return location.reload();
  if (!response.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  page.follows = fresh.body.dataset.follows;
  for (const part of document.querySelectorAll("[data-live]")) swap(part, fresh.getElementById(part.id) ?? part);
}

/**
 * One request at a time, so that an older page never comes last.
 * @returns {Promise<void>}
 */
export function refresh() {
  if (!isQueued) latest = latest.then(fetchAgain).catch(() => {});
  isQueued = true;
  return latest;
}

/** @returns {EventSource} */
function listen() {
  const events = new EventSource("/api/v1/events");
  const offline = /** @type {HTMLElement} */ (document.getElementById("offline"));
  let isBoardDue = false;
  events.addEventListener("open", () => (offline.hidden = true));
  events.addEventListener("error", () => (offline.hidden = events.readyState === EventSource.CLOSED));
  events.addEventListener("submission", refresh);
  // Every stream starts with this one, which also catches up after a gap.
  events.addEventListener("contest", ({ data }) => {
    const { phase, course } = JSON.parse(data);
    if (phase === page.phase && course === page.course) refresh();
    else location.reload();
  });
  events.addEventListener("board", ({ data }) => {
    if (isBoardDue || !["boards", `board:${JSON.parse(data).challenge}`].includes(page.follows ?? "")) return;
    isBoardDue = true;
    // The pause differs, so that a room full of browsers does not ask at once.
    setTimeout(() => {
      isBoardDue = false;
      refresh();
    }, BOARD_PAUSE * (0.25 + Math.random()));
  });
  return events;
}

export function follow() {
  showTimes(document.querySelectorAll("time"));
  setInterval(() => showTimes(document.querySelectorAll("time.countdown")), 250);
  // A form in the middle of being filled in has nothing to follow.
  if (document.querySelector("form.sheet")) return;
  let events = document.hidden ? undefined : listen();
  // A browser has six connections to a site, so a tab that is out of sight gives its stream up.
  document.addEventListener("visibilitychange", () => {
    events?.close();
    events = document.hidden ? undefined : listen();
  });
  setInterval(() => {
    if (document.hidden) return;
    // A browser gives up for good on an error status, such as a proxy's while the server restarts.
    if (events?.readyState === EventSource.CLOSED) events = listen();
    if (page.follows === "clock") refresh();
  }, CLOCK_PAUSE);
}
