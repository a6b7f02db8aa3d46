// Carries samples from a worker that decodes to the worker that started it, for work_analysis.c.
import { bytesAt, compiled, game, lend } from "./game.js";
import { blobOf, handleFor, newSong } from "./songs.js";

// The same few buffers go to and fro, so the decoder can get only so far ahead.
const BUFFERS = 12;

/** @type {Worker | undefined} */
let decoder;

export function prepareDecoder() {
  if (decoder) return decoder;
  const started = (decoder = new Worker("worker.js", { type: "module" }));
  started.postMessage({ compiled });
  started.onerror = (event) => (event.preventDefault(), reportError(new Error(event.message ?? "it did not load")));
  started.onmessage = ({ data: { buffer, size, isLast } }) => {
    let goesOn = false;
    if (decoder === started) lend([new Uint8Array(buffer, 0, size)], (batch) => (goesOn = game._analysis_take(batch, size)));
    if (goesOn) started.postMessage({ buffer }, [buffer]);
    else if (!isLast && decoder === started) (started.terminate(), (decoder = undefined));
  };
  return started;
}

export const decoding_request = (/** @type {number} */ song) => prepareDecoder().postMessage({ toDecode: blobOf(song) });

// The rest runs in the worker that decodes.

/** @type {ArrayBuffer[]} */
let free = [];
let isDecoding = false;

/** @param {{toDecode?: Blob, buffer?: ArrayBuffer}} message */
export function decode({ toDecode, buffer }) {
  if (toDecode) {
    free = Array.from({ length: BUFFERS }, () => new ArrayBuffer(0));
    isDecoding = true;
    game._decoding_open(handleFor(newSong(toDecode)));
  }
  if (buffer && isDecoding) free.push(buffer);
  while (isDecoding && free.length) game._decoding_send_next();
}

/** @param {number} batch @param {number} size @param {number} isLast */
export function decoding_send(batch, size, isLast) {
  const used = /** @type {ArrayBuffer} */ (free.pop());
  const buffer = used.byteLength >= size ? used : new ArrayBuffer(size + (size >> 3));
  new Uint8Array(buffer).set(bytesAt(batch, size));
  postMessage({ buffer, size, isLast }, { transfer: [buffer] });
  if (isLast) (isDecoding = false), (free = []);
}
