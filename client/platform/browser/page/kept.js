// Kept copies of songs, timelines and covers, and the files that the player chose. They are blobs, which take no
// memory until they are read. A worker is sent the list with its work, and sends its changes back to the page.
import { readAll, write } from "./database.js";
import { bytesAt, textAt } from "./game.js";
import { blobOf, handleFor, newSong } from "./songs.js";

const ORDER = "order of kept copies";

/** The least recently used comes first. @type {Map<string, Blob>} */
export const copies = new Map();
/** Files that were chosen since the page opened. @type {Map<string, File>} */
const chosen = new Map();
/** Only the latest download can be resumed. @type {{trackId: string, song: import("./songs.js").Song} | undefined} */
let download;

export async function readKept() {
  const stored = new Map(await readAll("kept"));
  for (const key of [...(stored.get(ORDER) ?? []), ...stored.keys()])
    if (stored.get(key) instanceof Blob) copies.set(key, stored.get(key));
}

export const changes = {
  /** If saving fails, the copy lasts until the page is closed. @param {string} key @param {Blob} blob */
  keep(key, blob) {
    copies.set(key, blob);
    write("kept", key, blob);
    changes.markUsed(key);
  },
  /** @param {string} key */
  markUsed(key) {
    const blob = copies.get(key);
    if (!blob) return;
    copies.delete(key);
    copies.set(key, blob);
    write("kept", ORDER, [...copies.keys()]);
  },
  /** @param {number} limitBytes */
  trim(limitBytes) {
    let total = [...copies.values()].reduce((sum, blob) => sum + blob.size, 0);
    for (const [key, blob] of copies) {
      if (total <= limitBytes) break;
      total -= blob.size;
      copies.delete(key);
      write("kept", key);
    }
  },
  forgetDownload() {
    download = undefined;
  },
};

const keyOf = (/** @type {number} */ kind, /** @type {number} */ name) => `${kind}/${textAt(name)}`;

/** @param {string} key */
const open = (key) => (copies.has(key) ? handleFor(newSong(copies.get(key))) : 0);

/** @type {(kind: number, name: number) => boolean} */
export const kept_has = (kind, name) => copies.has(keyOf(kind, name));
/** @type {(kind: number, name: number) => number} */
export const kept_open = (kind, name) => open(keyOf(kind, name));
/** @type {(kind: number, name: number, bytes: number, size: number) => void} */
export const kept_write = (kind, name, bytes, size) => changes.keep(keyOf(kind, name), new Blob([bytesAt(bytes, size)]));
/** @type {(kind: number, name: number) => void} */
export const kept_mark_used = (kind, name) => changes.markUsed(keyOf(kind, name));
export const kept_trim = (/** @type {number} */ limitBytes) => changes.trim(limitBytes);

/** The path by which the game can open it. @param {File} file */
export function offer(file) {
  const path = `/chosen/${file.size}-${file.lastModified}/${file.name.replaceAll("\n", " ")}`;
  chosen.set(path, file);
  return path;
}

/** A file is kept once it is played, so that it can be played again after a reload. @param {number} pointer */
export function song_open_chosen(pointer) {
  const path = textAt(pointer);
  const blob = chosen.get(path) ?? copies.get(path);
  const onPlayed = () => blob && (copies.has(path) ? changes.markUsed(path) : changes.keep(path, blob));
  return blob ? handleFor({ ...newSong(blob), onPlayed }) : 0;
}

/** @param {number} trackId */
export function download_open(trackId) {
  if (download?.trackId !== textAt(trackId)) download = { trackId: textAt(trackId), song: newSong() };
  return handleFor(download.song);
}

/** @param {number} handle @param {number} kind @param {number} name */
export function download_keep(handle, kind, name) {
  changes.keep(keyOf(kind, name), blobOf(handle));
  changes.forgetDownload();
}

export const download_forget = () => changes.forgetDownload();
