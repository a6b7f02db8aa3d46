// The canvas and its frames, for window.c.
import { game, textAt, wake } from "./game.js";
import { screenDelayMs } from "./screen_delay.js";

// Beyond this a phone spends its battery on detail that nobody sees.
const MOST_PIXELS_PER_POINT = 2;
// A hidden tab gets no frames, but a download there should still finish.
const HIDDEN_UPDATE_MS = 250;

export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
export const canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));

let running = false;
let stopped = false;
let wantsFullscreen = false;

export const isRunning = () => running && !stopped;

/** Leaves only the message, and a button that reloads. @param {string} message */
export function stop(message) {
  stopped = true;
  dispatchEvent(new Event("tactus-stopped"));
  byId("message").textContent = message;
  byId("notice").hidden = byId("reload").hidden = false;
  byId("reload").onclick = () => location.reload();
}

function fitCanvas() {
  const scale = Math.min(devicePixelRatio, MOST_PIXELS_PER_POINT);
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((points) => Math.max(Math.round(points * scale), 1));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** @param {number} timeMs */
function frame(timeMs) {
  if (stopped) return;
  requestAnimationFrame(frame);
  fitCanvas();
  game._window_frame(timeMs, screenDelayMs, canvas.width, canvas.height);
  if (!stopped) byId("notice").hidden = true;
}

export const window_is_fullscreen = () => Boolean(document.fullscreenElement);

/** The browser refuses unless the player has just pressed something, so each press tries again. */
function followFullscreen() {
  if (wantsFullscreen === window_is_fullscreen()) return;
  const change = wantsFullscreen ? document.documentElement.requestFullscreen?.() : document.exitFullscreen();
  change?.catch(() => {});
}

/** @param {number} on */
export function window_want_fullscreen(on) {
  wantsFullscreen = Boolean(on);
  if (!on || navigator.userActivation?.isActive) followFullscreen();
}

/** A page without HTTPS has no navigator.clipboard. @param {number} pointer */
export function window_copy(pointer) {
  const text = textAt(pointer);
  if (navigator.clipboard) return void navigator.clipboard.writeText(text).catch(() => {});
  const fill = (/** @type {ClipboardEvent} */ event) => (event.preventDefault(), event.clipboardData?.setData("text/plain", text));
  document.addEventListener("copy", fill);
  document.execCommand("copy");
  document.removeEventListener("copy", fill);
}

export const window_fail = (/** @type {number} */ message) => stop(`Tactus has stopped: ${textAt(message)}`);

export function window_begin() {
  running = true;
  const noteFocus = (/** @type {boolean} */ focused) => (game._window_focus_changed(focused), wake());
  addEventListener("focus", () => noteFocus(true));
  addEventListener("blur", () => noteFocus(false));
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) game._window_hidden();
    noteFocus(!document.hidden);
  });
  document.addEventListener("fullscreenchange", () => game._window_fullscreen_changed(window_is_fullscreen()));
  for (const type of ["pointerup", "keydown"]) addEventListener(type, followFullscreen);
  canvas.addEventListener("webglcontextlost", (event) => {
    event.preventDefault(); // asks for it back
    game._window_graphics_changed(false);
    wake();
  });
  canvas.addEventListener("webglcontextrestored", () => game._window_graphics_changed(true));
  addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && stop(`Tactus has crashed: ${error.message}`));
  setInterval(() => document.hidden && isRunning() && wake(), HIDDEN_UPDATE_MS);
  requestAnimationFrame(frame);
}
