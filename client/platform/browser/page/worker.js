// Runs the game's slow work, such as the analysis, off the page's thread. See work.js.
import * as decoding from "./decoding.js";
import { bytesAt, game, give, loadGame, textAt } from "./game.js";
import * as kept from "./kept.js";
import * as songs from "./songs.js";

// WebAssembly cannot give memory back, so a worker that has grown past this is replaced.
const LARGEST_IDLE_BYTES = 48 << 20;
const PROGRESS_EVERY_MS = 30;

let reportedMs = 0;
/** @type {Promise<void>} */
let loaded;

const page = {
  ...decoding,
  ...kept,
  ...songs,
  /** @param {number} progress */
  worker_report_progress(progress) {
    if (performance.now() - reportedMs < PROGRESS_EVERY_MS) return;
    reportedMs = performance.now();
    postMessage({ progress });
  },
  /** @param {number} code @param {number} message @param {number} bytes @param {number} size */
  worker_report_result(code, message, bytes, size) {
    const output = bytesAt(bytes, size).slice();
    const result = { code, message: textAt(message), output, hasGrown: game.HEAPU8.length > LARGEST_IDLE_BYTES };
    postMessage({ result }, { transfer: [output.buffer] });
  },
};

for (const name of Object.keys(kept.changes))
  Reflect.set(kept.changes, name, (/** @type {unknown[]} */ ...args) => postMessage({ change: { name, args } }));

onunhandledrejection = (event) => reportError(event.reason);

onmessage = async ({ data }) => {
  const { compiled, prepare, job } = data;
  await (loaded ??= loadGame(compiled, page));
  if (prepare) decoding.prepareDecoder();
  if (!job) return decoding.decode(data);
  kept.copies.clear();
  for (const [key, blob] of job.copies) kept.copies.set(key, blob);
  const song = job.song && songs.handleFor(songs.newSong(job.song));
  game._work_run(job.run, give(job.request), job.data.length && give(job.data), job.data.length, song, job.whole);
};
