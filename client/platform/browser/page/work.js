// Hands work to workers (worker.js). One that has finished waits for the next piece of work.
import { bytesAt, compiled, game, give, lend, wake } from "./game.js";
import { changes, copies } from "./kept.js";
import { blobOf } from "./songs.js";

const MOST_IDLE = 3;

/** By the address of their Work. @type {Map<number, Worker>} */
const busy = new Map();
/** @type {Worker[]} */
const idle = [];

function startWorker() {
  const worker = new Worker("worker.js", { type: "module" });
  worker.postMessage({ compiled });
  return worker;
}

/** So that the first song does not wait for one. */
export function worker_prepare() {
  idle.push(startWorker());
  idle[idle.length - 1].postMessage({ prepare: true });
}

/** @type {(work: number, run: number, request: number, requestSize: number, data: number, dataSize: number,
 *          song: number, whole: boolean) => void} */
export function worker_begin(work, run, request, requestSize, data, dataSize, song, whole) {
  const worker = idle.pop() ?? startWorker();
  busy.set(work, worker);
  worker.onerror = (event) => {
    event.preventDefault();
    if (busy.get(work) !== worker) return;
    worker_abandon(work);
    lend([`the browser stopped the work: ${event.message ?? "it did not load"}`], (text) => game._work_crashed(work, text));
    wake();
  };
  worker.onmessage = ({ data: { change, progress, result } }) => {
    if (change) Reflect.apply(Reflect.get(changes, change.name), undefined, change.args);
    if (busy.get(work) !== worker) return;
    if (progress) game._work_progressed(work, progress);
    if (!result) return;
    busy.delete(work);
    if (idle.length >= MOST_IDLE || result.hasGrown) worker.terminate();
    else idle.push(worker);
    lend([result.message], (text) => game._work_ended(work, result.code, text, give(result.output), result.output.length));
    wake();
  };
  const [requestBytes, dataBytes] = [bytesAt(request, requestSize).slice(), bytesAt(data, dataSize).slice()];
  const job = { run, request: requestBytes, data: dataBytes, song: song && blobOf(song), whole, copies };
  worker.postMessage({ job }, [dataBytes.buffer]);
}

/** @param {number} work */
export function worker_abandon(work) {
  busy.get(work)?.terminate();
  busy.delete(work);
}
