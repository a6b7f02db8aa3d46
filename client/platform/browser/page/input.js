// Passes keys and pointers to input.c, each with the time at which it happened.
import { game, lend, wake } from "./game.js";
import { canvas, isRunning } from "./window.js";

const GAMEPAD_POLL_MS = 4;
const WHEEL_UNITS_PER_NOTCH = [100, 3, 1]; // by deltaMode: pixels, lines, pages
const MOUSE_BUTTONS = [0, 2, 1, 3, 4]; // GLFW has right before middle
const NO_BUTTON = -1;

/** @type {Record<string, string>} */
const KEY_WORDS = {
  Key: "", Digit: "", Arrow: "", Numpad: "Keypad", Control: "Ctrl", Quote: "Apostrophe", Backquote: "Grave",
  Decimal: "Point", Divide: "Slash", Multiply: "Star", Subtract: "Minus", Add: "Plus",
};

/** As the settings name it: KeyA is "A", and ShiftLeft is "Left Shift". @param {string} code */
function keyName(code) {
  const words = (code.match(/F\d+|[A-Z][a-z]*|\d/g) ?? []).map((word) => KEY_WORDS[word] ?? word).filter(Boolean);
  return (/(Left|Right)$/.test(code) ? words.reverse() : words).join(" ");
}

/** GLFW's bits. A Mac's Command key counts as Ctrl. @param {KeyboardEvent | MouseEvent} event */
const modsOf = (event) => +event.shiftKey | (+(event.ctrlKey || event.metaKey) << 1) | (+event.altKey << 2);

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { code, key, timeStamp, repeat } = event;
  const down = event.type === "keydown";
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  // An input method, a dead key and a paste all give their text to typing.js.
  if (!isRunning() || (down && (event.isComposing || ["Dead", "Process"].includes(key) || (isShortcut && key === "v")))) return;
  const character = [...key].length === 1 ? (key.codePointAt(0) ?? 0) : 0;
  const printed = modsOf(event) ? 0 : character;
  lend([keyName(code || key)], (name) => game._input_key(timeStamp, name, printed, modsOf(event), down, repeat));
  if (down && character && !isShortcut) game._input_character(timeStamp, character);
  // The browser keeps its own shortcuts, such as those that reload or go fullscreen.
  const isTheBrowsers = isShortcut ? !/^([acx]|Arrow.*|Backspace|Delete)$/.test(key) : /^F([5-9]|1\d)$/.test(key);
  if (!isTheBrowsers) event.preventDefault();
  wake();
}

/** @param {PointerEvent} event */
function onPointer(event) {
  const { type, timeStamp } = event;
  const x = (event.clientX * canvas.width) / canvas.clientWidth;
  const y = (event.clientY * canvas.height) / canvas.clientHeight;
  const [down, moved] = [type === "pointerdown", type === "pointermove"];
  if (down) canvas.setPointerCapture(event.pointerId);
  if (event.pointerType === "touch") game._input_touch(timeStamp, x, y, event.pointerId, down || moved, moved);
  else game._input_mouse(timeStamp, x, y, moved ? NO_BUTTON : (MOUSE_BUTTONS[event.button] ?? 0), modsOf(event), down);
  if (!moved) wake();
}

/** @param {WheelEvent} event */
function onWheel(event) {
  const notch = WHEEL_UNITS_PER_NOTCH[event.deltaMode];
  game._input_scroll(event.timeStamp, -event.deltaX / notch, -event.deltaY / notch);
}

export const input_is_by_touch = () => matchMedia("(pointer: coarse)").matches;

export function listen() {
  addEventListener("keydown", onKey);
  addEventListener("keyup", onKey);
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"]))
    canvas.addEventListener(type, onPointer);
  canvas.addEventListener("wheel", onWheel, { passive: true });
  for (const type of ["contextmenu", "mousedown"]) canvas.addEventListener(type, (event) => event.preventDefault());
  // A gamepad sends no events for its buttons, and a frame is too long to wait.
  addEventListener("gamepadconnected", () => setInterval(game._input_poll_gamepads, GAMEPAD_POLL_MS), { once: true });
}
