// How long a frame takes to reach the screen: one refresh at best, and four or more when the graphics card is
// busy. A page is told this only for new text and pictures, so now and then a frame gets a dot that nobody can see.

const PROBE_EVERY_MS = 200;
const SAMPLES = 9;
const EASING = 0.25; // so that the picture does not jump

/** Zero until it is known, and in browsers that do not tell. */
export let screenDelayMs = 0;
/** @type {number[]} */
const delaysMs = [];
let probedMs = 0;
/** @type {HTMLElement | undefined} */
let dot;

/** @param {PerformanceEntry} entry */
function note(entry) {
  const { identifier, renderTime } = /** @type {PerformanceElementTiming} */ (entry);
  if (delaysMs.push(renderTime - Number(identifier)) > SAMPLES) delaysMs.shift();
  const median = [...delaysMs].sort((a, b) => a - b)[(delaysMs.length - 1) >> 1];
  screenDelayMs += (median - screenDelayMs) * (delaysMs.length < SAMPLES ? 1 : EASING);
}

const canTell = PerformanceObserver.supportedEntryTypes.includes("element");
if (canTell) new PerformanceObserver((list) => list.getEntries().forEach(note)).observe({ type: "element" });

/** @param {number} frameMs when the frame that was just drawn began */
export function screen_delay_probe(frameMs) {
  if (!canTell || frameMs - probedMs < PROBE_EVERY_MS) return;
  probedMs = frameMs;
  dot?.remove();
  dot = Object.assign(document.createElement("span"), { textContent: ".", ariaHidden: "true" });
  dot.setAttribute("elementtiming", String(frameMs));
  document.body.append(dot);
}
