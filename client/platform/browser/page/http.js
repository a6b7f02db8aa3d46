// The transfers of http.c.
import { bytesAt, game, give, lend, textAt, wake } from "./game.js";

const WATCHDOG_MS = 100;
const FROZEN_MS = 2000; // longer than a hidden tab's timers sleep

/** What stops each transfer, by the address of its HttpCall. @type {Map<number, () => void>} */
const stoppers = new Map();

/** @param {number} call @param {string} url @param {RequestInit} request @param {AbortSignal} signal */
async function transfer(call, url, request, signal) {
  // Once the transfer is stopped, its HttpCall is gone.
  const tell = (/** @type {() => void} */ news) => signal.aborted || (news(), wake());
  const response = await fetch(url, { ...request, signal }).catch(() => undefined);
  if (!response) return tell(() => game._http_finished(call, false));
  const headers = ["Tactus-Audio-Sha256", "Tactus-Recording"].map((name) => response.headers.get(name) ?? "");
  tell(() => lend(headers, (fileHash, recording) => game._http_answered(call, response.status, fileHash, recording)));
  const reader = response.body?.getReader();
  while (!signal.aborted) {
    const part = reader ? await reader.read().catch(() => undefined) : { value: undefined };
    const bytes = part?.value;
    if (bytes) tell(() => lend([bytes], (pointer) => game._http_received(call, pointer, bytes.length)));
    else tell(() => game._http_finished(call, part !== undefined));
  }
}

/** @param {number} call @param {number} url @param {number} token @param {boolean} post
 * @param {number} bytes @param {number} size @param {number} fromByte */
export function fetch_begin(call, url, token, post, bytes, size, fromByte) {
  const controller = new AbortController();
  let checkedMs = performance.now();
  const watchdog = setInterval(() => {
    // If the page itself has been frozen, bytes may be waiting to be read.
    if (performance.now() - checkedMs < FROZEN_MS) game._http_check_idle(call);
    checkedMs = performance.now();
  }, WATCHDOG_MS);
  stoppers.set(call, () => (controller.abort(), clearInterval(watchdog)));
  const headers = { Authorization: `Bearer ${textAt(token)}`, ...(fromByte && { Range: `bytes=${fromByte}-` }) };
  const body = post ? new Blob([bytesAt(bytes, size)], { type: "application/octet-stream" }) : undefined;
  transfer(call, textAt(url), { method: post ? "POST" : "GET", headers, body, cache: "no-store" }, controller.signal);
}

/** Says whether it was still running. @param {number} call */
export function fetch_end(call) {
  stoppers.get(call)?.();
  return stoppers.delete(call);
}

export const fetch_escape = (/** @type {number} */ text) => give(encodeURIComponent(textAt(text)));
