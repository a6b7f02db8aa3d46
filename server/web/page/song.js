// One song: its facts, plot, playback and exports.
import { apiUrl, call, callJson, curlCommand, fetchTimeline } from "./api.js";
import { byId, clockText, element, keyName, latestOnly, rememberView, reporting } from "./dom.js";
import { LONGEST_SECONDS, Player } from "./player.js";
import { Plot } from "./plot.js";

const player = new Player();
const plot = new Plot(byId("plot"), reporting((time) => playFrom(time)));
const nextAnalysisSignal = latestOnly();
const nextAudioSignal = latestOnly();
const WELCOME = [byId("title").textContent, byId("artist").textContent];
let server; // its presets, and the pin of its certificate
let track;
let timeline;
let shownChoices; // the detector and preset that `timeline` was made with
let audioLoading;
let workCount = 0;

const exportChoices = () => ({ format: byId("format").value, ...shownChoices });
const exportName = () => `${track.title.replaceAll("/", "_").slice(0, 60)}.${byId("format").selectedOptions[0].dataset.extension}`;
const isBinary = () => "binary" in byId("format").selectedOptions[0].dataset;
const command = (hideToken) =>
  curlCommand(apiUrl(`tracks/${track.id}/timeline`, exportChoices()), { hideToken, pin: server.pin, output: isBinary() && exportName() });
const showCommand = () => (byId("curl").textContent = command(true));

function showProgress({ stage, bytes_done: done, bytes_total: total }) {
  byId("loading").className = "busy";
  byId("stage").textContent = done ? `${stage}, ${(done / 1e6).toFixed(1)} MB` : stage;
  if (total && done < total) byId("progress").value = done / total;
  else byId("progress").removeAttribute("value");
}

async function whileShowing(stage, work) {
  workCount++;
  showProgress({ stage });
  try {
    return await work();
  } finally {
    if (--workCount === 0) byId("loading").className = "";
  }
}

function showFacts() {
  const pulse = timeline.beats.length
    ? { Tempo: `${timeline.tempo.toFixed(1)} BPM`, "Beats a bar": timeline.meter, Confidence: `${Math.round(timeline.confidence * 100)}%` }
    : { Tempo: "no beat" };
  const key = timeline.key ? keyName(timeline.key) : "none";
  const facts = { ...pulse, Key: key, Loudness: `${timeline.loudness.toFixed(1)} LUFS`, Length: clockText(timeline.duration) };
  byId("facts").replaceChildren(...Object.entries(facts).map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value))));
}

function showPosition() {
  byId("play").textContent = player.playing ? "Pause" : "Play";
  byId("position").textContent = clockText(player.position);
  plot.playhead = player.position;
}

function showChoices(choices) {
  for (const [name, value] of Object.entries(choices)) byId(name).value = value;
}

async function analyse(choices, signal) {
  showChoices(choices);
  try {
    timeline = await (await fetchTimeline(track.id, choices, signal, showProgress)).json();
  } catch (error) {
    if (timeline && !signal.aborted) { // the plot is still the old one, so its choices must be too
      showChoices(shownChoices);
      rememberView(shownChoices, { asNewPage: false });
    }
    throw error;
  }
  shownChoices = choices;
  byId("analysis").hidden = false;
  showFacts();
  showCommand();
  plot.show(timeline);
  player.beats = timeline.beats;
  player.seek(player.position); // schedules the new clicks
}

function showTitle(title, artist) {
  byId("title").textContent = title;
  byId("artist").textContent = artist;
  document.title = track ? `${title} · Tactus` : "Tactus";
}

function closeSong() {
  nextAudioSignal();
  player.unload();
  plot.forget();
  track = timeline = shownChoices = audioLoading = undefined;
  showTitle(...WELCOME);
  byId("facts").replaceChildren();
  byId("analysis").hidden = true;
}

// Without an id, shows no song.
export async function showSong(id, choices) {
  const signal = nextAnalysisSignal();
  if (id !== track?.id) closeSong();
  if (!id) return;
  if (JSON.stringify(choices) === JSON.stringify(shownChoices)) return showChoices(choices);
  await whileShowing("asking", async () => {
    track ??= await callJson(`tracks/${encodeURIComponent(id)}`, {}, { signal });
    showTitle(track.title, track.artist);
    await analyse(choices, signal);
  });
}

export async function learnServer() {
  if (server) return;
  server = await callJson("settings");
  byId("preset").replaceChildren(...server.presets.map((name) => element("option", { value: name === "default" ? "" : name }, name)));
}

async function loadAudio() {
  const signal = nextAudioSignal();
  const load = async (route) => player.load(await (await call(`tracks/${track.id}/${route}`, {}, { signal })).arrayBuffer(), signal);
  try {
    // A browser lacks some of the daemon's decoders, such as ALAC's and AIFF's.
    await load("audio").catch((error) => (error.cause === "format" ? load("opus") : Promise.reject(error)));
  } finally {
    if (!signal.aborted) audioLoading = undefined;
  }
}

async function play() {
  if (timeline.duration > LONGEST_SECONDS) throw new Error(`This page plays songs of up to ${LONGEST_SECONDS / 60} minutes. The game plays any length.`);
  if (!player.loaded) await (audioLoading ??= whileShowing("fetching the audio", loadAudio));
  if (!player.playing) player.play();
}

const togglePlay = reporting(() => (player.playing ? player.pause() : play()));
const skip = (seconds) => player.seek(Math.min(Math.max(player.position + seconds, 0), timeline.duration));

function playFrom(time) {
  player.seek(time);
  return play();
}

let frame;
player.onChange = function follow() {
  cancelAnimationFrame(frame);
  showPosition();
  if (player.playing) frame = requestAnimationFrame(follow);
};

byId("play").onclick = togglePlay;
byId("click").onchange = ({ target }) => (player.clicking = target.checked);
byId("format").onchange = showCommand;
byId("zoom-in").onclick = () => plot.zoom(2);
byId("zoom-out").onclick = () => plot.zoom(0.5);
addEventListener("keydown", (event) => {
  const action = {
    " ": togglePlay, ArrowLeft: () => skip(-plot.stepSeconds), ArrowRight: () => skip(plot.stepSeconds), Home: () => skip(-Infinity),
    "+": () => plot.zoom(2), "=": () => plot.zoom(2), "-": () => plot.zoom(0.5),
  }[event.key];
  // A field keeps its keys. So does a button keep Space, but not the chosen song's, where it would do nothing.
  const taken = event.target.matches(event.key === " " ? "input, select, button:not([aria-pressed=true])" : "input:not([type=checkbox]), select");
  if (!action || !timeline || byId("songs").hidden || taken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
byId("download").onclick = reporting(async () => {
  const download = exportName();
  const file = await whileShowing("exporting", async () => (await fetchTimeline(track.id, exportChoices())).blob());
  const href = URL.createObjectURL(file);
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
});
byId("copy").onclick = reporting(async ({ target }) => {
  if (!navigator.clipboard) throw new Error("Browsers allow copying only over HTTPS. Select the command below and put your token in it.");
  await navigator.clipboard.writeText(command(false));
  target.textContent = "Copied, with your token";
  setTimeout(() => (target.textContent = "Copy the curl command"), 2500);
});
