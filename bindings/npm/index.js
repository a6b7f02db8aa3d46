import createLibrary from "./native.js";

const BLOCK_FRAMES = 16384;

/** @type {ReturnType<typeof createLibrary> | undefined} */
let loading;

/** @type {typeof import("./types.js").analyze} */
export async function analyze(samples, rate, { detector = "net", settings = {}, onlyBeats = false } = {}) {
  const channels = Array.isArray(samples) ? samples : [samples];
  if (!channels.every((channel) => channel instanceof Float32Array && channel.length === channels[0].length))
    throw new TypeError("give a Float32Array, or one of the same length for each channel");
  if (!Number.isInteger(rate) || rate !== (rate | 0)) throw new RangeError("give the rate, as a whole number of samples a second");
  const library = await (loading ??= createLibrary());
  /** @type {number[]} */
  const blocks = [];

  /** @param {ArrayBufferView | string} value */
  function copy(value) {
    const { buffer, byteOffset, byteLength } = typeof value === "string" ? new TextEncoder().encode(`${value}\0`) : value;
    const block = library._malloc(byteLength);
    blocks.push(block);
    library.HEAPU8.set(new Uint8Array(buffer, byteOffset, byteLength), block);
    return block;
  }

  /** @param {number} status */
  function check(status) {
    if (status) throw new RangeError(library.UTF8ToString(library._tactus_status_text(status)));
  }

  const out = copy(new Uint32Array(1));
  let tactus = 0;
  try {
    const [names, values] = [Object.keys(settings), new Float64Array(Object.values(settings))];
    check(library._begin(rate, channels.length, copy(detector), names.length, copy(names.join("\0")), copy(values), +onlyBeats, out));
    tactus = library.HEAPU32[out / 4];
    const planes = channels.map(() => copy(new Float32Array(BLOCK_FRAMES)));
    const list = copy(new Uint32Array(planes));
    for (let start = 0; start < channels[0].length; start += BLOCK_FRAMES) {
      const parts = channels.map((channel) => channel.subarray(start, start + BLOCK_FRAMES));
      parts.forEach((part, i) => library.HEAPF32.set(part, planes[i] / 4));
      check(library._tactus_push_planar(tactus, list, parts[0].length));
    }
    check(library._finish(tactus, out));
    blocks.push(library.HEAPU32[out / 4]);
    return JSON.parse(library.UTF8ToString(library.HEAPU32[out / 4]));
  } finally {
    library._tactus_free(tactus);
    for (const block of blocks) library._free(block);
  }
}
