// The files and folders that a player chooses or drops, as a list of songs for input.c.
import { game, lend, textAt, wake } from "./game.js";
import { offer } from "./kept.js";
import { byId } from "./window.js";

/** @typedef {{file: File, place: string}} Found `place` has its folders too, if it came in one. */

const PLAYLIST = /\.m3u8?$/i;
const LARGEST_PLAYLIST_BYTES = 16 << 20;
const naturally = new Intl.Collator(undefined, { numeric: true }).compare;
const chooser = /** @type {HTMLInputElement} */ (byId("chooser"));

/** @param {number} folder */
export function input_choose_files(folder) {
  chooser.webkitdirectory = Boolean(folder);
  chooser.click();
}

const warn = (/** @type {string} */ message) => lend([message], game._window_warn);

/** @param {Found} found */
function isSong({ place }) {
  let answer = false;
  lend([place], (pointer) => (answer = game._input_is_song(pointer)));
  return answer;
}

/** A folder or file that cannot be read is left out. @param {FileSystemEntry} entry @returns {Promise<Found[]>} */
async function filesIn(entry) {
  try {
    if (entry.isFile) {
      /** @type {File} */
      const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
      return [{ file, place: entry.fullPath.slice(1) }];
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    /** @type {FileSystemEntry[]} */
    const entries = [];
    for (let more; (more = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; )
      entries.push(...more);
    return (await Promise.all(entries.map(filesIn))).flat();
  } catch {
    return [];
  }
}

/** @param {File} playlist */
async function entriesOf(playlist) {
  const bytes = new Uint8Array(await playlist.slice(0, LARGEST_PLAYLIST_BYTES).arrayBuffer());
  let lines = 0;
  lend([bytes], (pointer) => (lines = game._input_playlist_entries(pointer, bytes.length)));
  const entries = textAt(lines).split("\n").filter(Boolean);
  game._free(lines);
  return entries;
}

/** VLC escapes even plain paths. @param {string} entry */
function unescaped(entry) {
  try {
    return decodeURIComponent(entry);
  } catch {
    return entry;
  }
}

/** "a/b.mp3" gives "a/b.mp3" and "b.mp3". @param {string} path */
const endingsOf = (path) =>
  path.normalize().toLowerCase().split(/[/\\]/).map((_, first, parts) => parts.slice(first).join("/"));

/** A page sees no whole paths, so an entry stands for the song whose place ends most like it.
 * @param {File} playlist @param {Found[]} songs */
async function inOrderOf(playlist, songs) {
  const byEnding = new Map(songs.flatMap((song) => endingsOf(song.place).map((ending) => [ending, song])));
  const entries = await entriesOf(playlist);
  /** A name alone does not tell two folders' songs apart. @param {string} entry */
  const matches = (entry) =>
    endingsOf(entry).flatMap((ending) => {
      const song = byEnding.get(ending);
      const isFromAnotherFolder = !ending.includes("/") && song?.place.includes("/") && /[^./\\][/\\]/.test(entry);
      return song && !isFromAnotherFolder ? [song] : [];
    });
  const listed = entries.flatMap((entry) => [...matches(entry), ...matches(unescaped(entry))].slice(0, 1));
  if (listed.length < entries.length)
    warn(`${entries.length - listed.length} of the playlist's songs did not come with it; choose them together`);
  return listed;
}

/** Only a loose playlist sets the order, and a loose file is judged by its bytes, as natively. @param {Found[]} found */
async function open(found) {
  found.sort((a, b) => naturally(a.place, b.place));
  const loose = found.filter(({ place }) => !place.includes("/"));
  const playlist = loose.find(({ place }) => PLAYLIST.test(place));
  let songs = found.filter(isSong);
  if (playlist) songs = await inOrderOf(playlist.file, songs);
  else if (!songs.length && loose.length === 1) songs = loose;
  if (songs.length) lend([songs.map(({ file }) => offer(file)).join("\n")], game._input_songs);
  else warn(playlist ? "choose a playlist together with its songs" : "there are no songs in those files");
  wake();
}

export function listenForFiles() {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", async (event) => {
    event.preventDefault();
    const found = [...(event.dataTransfer?.items ?? [])].map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesIn(entry) : file ? [{ file, place: file.name }] : [];
    });
    if (event.dataTransfer?.types.includes("Files")) await open((await Promise.all(found)).flat());
  });
  chooser.addEventListener("change", () => {
    if (chooser.files?.length) void open([...chooser.files].map((file) => ({ file, place: file.webkitRelativePath || file.name })));
    chooser.value = "";
  });
}
