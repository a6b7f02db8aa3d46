// The catalogue as a table. The server sorts and filters it, and the choices are kept in the page's address.
import { callJson } from "./api.js";
import { byId, clockText, currentView, element, keyName, latestOnly, rememberView, reporting } from "./dom.js";

/**
 * @typedef {object} Track
 * @property {string} id
 * @property {string} title
 * @property {string} artist
 * @property {string} album
 * @property {number | null} duration
 * @property {number} [tempo]
 * @property {{name: string, camelot: string} | null} [key]
 * @property {number} [energy]
 * @property {number} [loudness]
 *
 * @typedef {{sort: string, heading: string, isNumber?: boolean, text: (track: Track) => string | undefined}} Column
 */

/** @type {Column[]} */
const COLUMNS = [
  { sort: "title", heading: "Title", text: (track) => track.title },
  { sort: "artist", heading: "Artist", text: (track) => track.artist },
  { sort: "album", heading: "Album", text: (track) => track.album },
  { sort: "duration", heading: "Length", isNumber: true, text: ({ duration }) => (duration ? clockText(duration) : "") },
  { sort: "tempo", heading: "BPM", isNumber: true, text: ({ tempo }) => (tempo === 0 ? "no beat" : tempo?.toFixed(1)) },
  { sort: "key", heading: "Key", text: ({ key }) => (key === null ? "none" : key && `${key.camelot} · ${key.name}`) },
  { sort: "energy", heading: "Energy", isNumber: true, text: ({ energy }) => energy?.toFixed(2) },
  { sort: "loudness", heading: "LUFS", isNumber: true, text: ({ loudness }) => loudness?.toFixed(1) },
];
const FILTERS = ["words", "min_tempo", "max_tempo", "key"];
const PAGE_TRACKS = 100;
const REFRESH_MS = 2000;

// Round the Camelot wheel, so that keys which mix well are neighbours in the list.
const round = (/** @type {number} */ first, /** @type {string} */ mode) =>
  Array.from({ length: 12 }, (_, hour) => keyName({ tonic: (first + 7 * hour) % 12, mode }));
const KEYS = { A: round(8, "minor"), B: round(11, "major") };

const nextSignal = latestOnly();
const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (byId(`filter-${name}`));
const chosenSort = () => currentView().sort ?? "artist";
/** @type {number | undefined} */
let refresh;

/** @param {Track} track */
function row(track) {
  const link = element("a", { href: `#${new URLSearchParams({ track: track.id })}` }, track.title);
  const cells = COLUMNS.map((column) => element("td", column.isNumber ? { className: "number" } : { dir: "auto" },
    column.sort === "title" ? link : (column.text(track) ?? "")));
  return element("tr", {}, ...cells);
}

function showHeadings() {
  COLUMNS.forEach((column, index) => {
    const direction = { [column.sort]: "ascending", [`-${column.sort}`]: "descending" }[chosenSort()];
    byId("table-head").children[index].ariaSort = direction ?? null;
  });
}

/**
 * @param {number} matches
 * @param {{tracks: number, indexing: boolean, analysis: {enabled: boolean, waiting: number}}} catalogue
 */
function describe(matches, { tracks, indexing, analysis }) {
  const count = matches === tracks ? `${tracks.toLocaleString()}` : `${matches.toLocaleString()} of ${tracks.toLocaleString()}`;
  const parts = [`${count} ${tracks === 1 ? "song" : "songs"}.`];
  if (indexing) parts.push("The music folders are being read.");
  if (analysis.waiting) parts.push(`${analysis.waiting.toLocaleString()} ${analysis.enabled ? "still to be analysed" : "not analysed"}, with no tempo or key yet.`);
  return parts.join(" ");
}

/** Shows the first page, or adds the one at `cursor`. */
async function load(cursor = "") {
  clearTimeout(refresh);
  const signal = nextSignal();
  const { words, min_tempo, max_tempo, key } = currentView();
  const parameters = { q: words, min_tempo, max_tempo, key, sort: chosenSort(), limit: PAGE_TRACKS, cursor };
  const [page, catalogue] = await Promise.all([callJson("tracks", parameters, { signal }), callJson("catalogue", {}, { signal })]);
  byId("table-rows")[cursor ? "append" : "replaceChildren"](...page.tracks.map(row));
  showHeadings();
  byId("table-state").textContent = describe(page.total, catalogue);
  byId("table-more").hidden = !page.next;
  byId("table-more").onclick = reporting(() => load(page.next));
  if (!cursor && (catalogue.indexing || (catalogue.analysis.enabled && catalogue.analysis.waiting))) refreshSoon();
}

/** Rows are not replaced under a reader who is pointing at one. */
function refreshSoon() {
  refresh = setTimeout(() => {
    if (byId("catalogue").hidden) return;
    if (byId("table-rows").matches(":hover, :focus-within")) refreshSoon();
    else reporting(load)();
  }, REFRESH_MS);
}

/** @param {Record<string, string>} changes */
function change(changes) {
  rememberView(changes, { asNewPage: false });
  return load();
}

export function showTable() {
  for (const name of FILTERS) field(name).value = currentView()[name] ?? "";
  return load();
}

export function startTable() {
  byId("table-head").append(...COLUMNS.map(({ sort, heading, isNumber }) => {
    const onclick = reporting(() => change({ sort: chosenSort() === sort ? `-${sort}` : sort }));
    return element("th", { scope: "col", className: isNumber ? "number" : "" }, element("button", { onclick }, heading));
  }));
  for (let hour = 1; hour <= 12; hour++) {
    for (const [ring, names] of Object.entries(KEYS)) field("key").append(new Option(`${hour}${ring} · ${names[hour - 1]}`, `${hour}${ring}`));
  }
  byId("filters").onsubmit = (/** @type {Event} */ event) => event.preventDefault();
  byId("filters").oninput = reporting(async () => {
    // A range that is the wrong way round is usually half typed.
    if (field("min_tempo").valueAsNumber > field("max_tempo").valueAsNumber) return;
    await change(Object.fromEntries(FILTERS.map((name) => [name, field(name).value])));
  });
}
