// Watching real input arrive. Input that would reach the wrong element is stopped before the page sees it.

const PRESS_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
const MOVE_EVENTS = ["pointermove", "mousemove"];
const KEY_EVENTS = ["keydown", "beforeinput", "input"];

/** A guard that pup forgot must not swallow the user's own input for long. */
const GUARD_LIFE_MS = 5000;

/** @typedef {{arrived: boolean, stoppedAt: string, download: boolean}} Verdict */

/** @type {{verdict: Verdict, end: AbortController} | undefined} */
let guard;

/**
 * @param {string[]} types
 * @param {(event: Event) => Element | null} strayTarget what event is about to reach, if not the right element
 * @returns {AbortSignal} that ends with the guard
 */
function arm(types, strayTarget) {
  guard?.end.abort();
  const { verdict, end } = (guard = { verdict: { arrived: false, stoppedAt: "", download: false }, end: new AbortController() });
  const options = { capture: true, signal: end.signal };
  let expiry = setTimeout(() => end.abort(), GUARD_LIFE_MS);
  const check = (/** @type {Event} */ event) => {
    if (!event.isTrusted) return;
    const stray = verdict.stoppedAt ? null : strayTarget(event);
    if (stray) verdict.stoppedAt = describe(stray);
    if (verdict.stoppedAt) {
      event.preventDefault();
      event.stopImmediatePropagation();
      return;
    }
    verdict.arrived = true;
    if (!KEY_EVENTS.includes(event.type)) return;
    clearTimeout(expiry);
    expiry = setTimeout(() => end.abort(), GUARD_LIFE_MS);
  };
  for (const type of types) addEventListener(type, check, options);
  // A link with a download attribute starts no navigation that the browser would report.
  globalThis.navigation?.addEventListener("navigate", (event) => (verdict.download ||= event.downloadRequest !== null), options);
  return end.signal;
}

/** Ends the guard, once the page has had its turn to react. @returns {Promise<Verdict>} */
async function disarm() {
  const ending = guard;
  await nextTask();
  ending?.end.abort();
  return ending?.verdict ?? { arrived: false, stoppedAt: "", download: false };
}

/**
 * Prevents the browser's default for an event, but only after the page's listeners have had it untouched.
 * @param {string} type @param {AbortSignal} signal @param {(event: Event) => unknown} applies
 */
function preventLast(type, signal, applies) {
  const prepare = (/** @type {Event} */ event) => {
    if (!applies(event)) return;
    for (const stop of event.composedPath()) {
      stop.addEventListener(type, (e) => (e.cancelBubble || stop === window) && e.preventDefault(), { signal });
    }
  };
  addEventListener(type, prepare, { capture: true, signal });
}

/** The browser draws its own menus and pickers above every window of the desktop. @param {AbortSignal} signal */
function keepNativeMenusShut(signal) {
  const under = (/** @type {MouseEvent} */ event) => elementAt(event.clientX, event.clientY);
  const isDropDown = (/** @type {Element | null} */ e) => e instanceof HTMLSelectElement && roleOf(e) === "combobox" && getComputedStyle(e).appearance !== "base-select";
  preventLast("contextmenu", signal, () => true);
  preventLast("click", signal, (event) => under(event) && isPicked(under(event)) && under(event).type !== "range");
  preventLast("mousedown", signal, (event) => isDropDown(under(event)) && !under(event).focus());
  preventLast("keydown", signal, (event) => event.key === "ContextMenu" || (isDropDown(focused()) && (event.altKey || [" ", "Enter", "F4"].includes(event.key))));
}

/** Guards input that is aimed at no element. */
function watchInput() {
  keepNativeMenusShut(arm([...PRESS_EVENTS, ...KEY_EVENTS], () => null));
}
