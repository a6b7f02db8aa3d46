// Encoded audio, by the numbers that song_bytes.c knows it by. The page and each worker have their own table.
import { bytesAt } from "./game.js";

/**
 * A song is a blob, or a download that is still only in memory. `bytes` holds its part from `start` on.
 * @typedef {{size: number, blob?: Blob, bytes: Uint8Array<ArrayBuffer>, start: number, loading?: boolean, failed?: boolean,
 *           onPlayed?: () => void}} Song
 */

const READ_FAILED = -1;
const READ_NOT_YET = -2;
const WORKER_READ_BYTES = 4 << 20;

/** @type {Map<number, Song>} */
const songs = new Map();
let lastHandle = 0;

/** @param {Blob} [blob] @returns {Song} */
export const newSong = (blob) => ({ size: blob?.size ?? 0, blob, bytes: new Uint8Array(), start: 0 });

/** @param {Song} song */
export function handleFor(song) {
  songs.set(++lastHandle, song);
  return lastHandle;
}

const songOf = (/** @type {number} */ handle) => /** @type {Song} */ (songs.get(handle));

/** @param {number} handle */
export function blobOf(handle) {
  const song = songOf(handle);
  return (song.blob ??= new Blob([song.bytes.subarray(0, song.size)]));
}

export const song_close = (/** @type {number} */ handle) => songs.delete(handle);
export const song_size = (/** @type {number} */ handle) => songOf(handle).size;

/** @param {number} handle @param {number} data @param {number} size */
export function song_append(handle, data, size) {
  const song = songOf(handle);
  if (song.size + size > song.bytes.length) {
    const larger = new Uint8Array(Math.ceil((song.size + size) * 1.5));
    larger.set(song.bytes);
    song.bytes = larger;
  }
  song.bytes.set(bytesAt(data, size), song.size);
  song.size += size;
  song.blob = undefined;
}

/** A worker may wait for a piece of a blob. The page may not, so it asks for all of it, once.
 * @param {Song} song @param {number} offset */
function load(song, offset) {
  const blob = /** @type {Blob} */ (song.blob);
  const fail = () => (song.failed = true);
  if (globalThis.FileReaderSync) {
    song.start = offset;
    try {
      song.bytes = new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(offset, offset + WORKER_READ_BYTES)));
    } catch {
      fail();
    }
  } else if (!song.loading) {
    song.loading = true;
    song.onPlayed?.();
    blob.arrayBuffer().then((buffer) => (song.bytes = new Uint8Array(buffer)), fail);
  }
}

/** @param {number} handle @param {number} offset @param {number} buffer @param {number} capacity */
export function song_read(handle, offset, buffer, capacity) {
  const song = songOf(handle);
  if (offset >= song.size) return 0;
  if (offset < song.start || offset >= song.start + song.bytes.length) load(song, offset);
  if (song.failed) return READ_FAILED;
  const part = song.bytes.subarray(offset - song.start, Math.min(offset + capacity, song.size) - song.start);
  bytesAt(buffer, capacity).set(part);
  return part.length || READ_NOT_YET;
}
