// One song: its facts, plot, playback and exports.
import { apiUrl, call, callJson, curlCommand, fetchTimeline } from "./api.js";
import { byId, clockText, element, latestOnly, reporting, showProblem } from "./dom.js";
import { LONGEST_SECONDS, Player } from "./player.js";
import { Plot } from "./plot.js";

const player = new Player();
const plot = new Plot(byId("plot"), (time) => player.seek(time));
const nextAnalysisSignal = latestOnly();
const nextAudioSignal = latestOnly();
let track;
let timeline;

const analysisChoices = () => ({ detector: byId("detector").value, preset: byId("preset").value });
const exportChoices = () => ({ format: byId("format").value, ...analysisChoices() });
const command = (options) => curlCommand(apiUrl(`tracks/${track.id}/timeline`, exportChoices()), options);
const showCommand = () => (byId("curl").textContent = command({ hideToken: true }));

function showProgress({ stage, bytes_done: done, bytes_total: total }) {
  byId("loading").hidden = false;
  byId("stage").textContent = done ? `${stage}, ${(done / 1e6).toFixed(1)} MB` : stage;
  if (total && done < total) byId("progress").value = done / total;
  else byId("progress").removeAttribute("value");
}

async function whileShowing(stage, work) {
  showProblem("");
  showProgress({ stage });
  try {
    return await work();
  } finally {
    byId("loading").hidden = true;
  }
}

function showFacts() {
  const pulse = timeline.beats.length
    ? { Tempo: `${timeline.tempo.toFixed(1)} BPM`, "Beats a bar": timeline.meter, Confidence: `${Math.round(timeline.confidence * 100)}%` }
    : { Tempo: "no beat" };
  const facts = { ...pulse, Loudness: `${timeline.loudness.toFixed(1)} LUFS`, Length: clockText(timeline.duration) };
  byId("facts").replaceChildren(...Object.entries(facts).map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value))));
}

function showPosition() {
  byId("play").textContent = player.playing ? "Pause" : "Play";
  byId("position").textContent = clockText(player.position);
  plot.playhead = player.position;
}

async function analyse() {
  const signal = nextAnalysisSignal();
  timeline = await whileShowing("asking", async () => (await fetchTimeline(track.id, analysisChoices(), signal, showProgress)).json());
  byId("analysis").hidden = false;
  showFacts();
  showCommand();
  plot.show(timeline);
  player.beats = timeline.beats;
  player.seek(player.position); // schedules the new clicks
}

function clearSong(title, artist) {
  nextAnalysisSignal();
  nextAudioSignal();
  player.unload();
  byId("title").textContent = title;
  byId("artist").textContent = artist;
  byId("facts").replaceChildren();
  byId("analysis").hidden = true;
}

export async function openSong(chosen) {
  track = chosen;
  clearSong(track.title, track.artist);
  await analyse();
}

export async function openFile(file) {
  clearSong(file.name, "");
  const options = { method: "POST", body: file, signal: nextAnalysisSignal() };
  await openSong(await whileShowing("uploading", () => callJson("tracks", { name: file.name, priority: "player" }, options)));
}

export async function listPresets() {
  const { presets } = await callJson("settings");
  byId("preset").replaceChildren(...presets.map((name) => element("option", { value: name === "default" ? "" : name }, name)));
}

const togglePlay = reporting(async () => {
  if (player.playing) return player.pause();
  if (timeline.duration > LONGEST_SECONDS) throw new Error(`This page plays songs of up to ${LONGEST_SECONDS / 60} minutes. The game plays any length.`);
  if (!player.loaded) {
    const signal = nextAudioSignal();
    await whileShowing("fetching the audio", async () => player.load(await (await call(`tracks/${track.id}/audio`, {}, { signal })).arrayBuffer(), signal));
  }
  player.play();
});

let frame;
player.onChange = function follow() {
  cancelAnimationFrame(frame);
  showPosition();
  if (player.playing) frame = requestAnimationFrame(follow);
};

byId("play").onclick = togglePlay;
byId("click").onchange = ({ target }) => (player.clicking = target.checked);
byId("detector").onchange = byId("preset").onchange = reporting(analyse);
byId("format").onchange = showCommand;
byId("zoom-in").onclick = () => plot.zoom(2);
byId("zoom-out").onclick = () => plot.zoom(0.5);
byId("plot").onkeydown = (event) => {
  const action = {
    " ": togglePlay, ArrowLeft: () => plot.pan(-0.2), ArrowRight: () => plot.pan(0.2),
    "+": () => plot.zoom(2), "=": () => plot.zoom(2), "-": () => plot.zoom(0.5),
  }[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};
byId("download").onclick = reporting(async () => {
  const download = `${track.title}.${byId("format").selectedOptions[0].dataset.extension}`;
  const file = await whileShowing("exporting", async () => (await fetchTimeline(track.id, exportChoices())).blob());
  const href = URL.createObjectURL(file);
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
});
byId("copy").onclick = reporting(async ({ target }) => {
  if (!navigator.clipboard) throw new Error("Browsers allow copying only over HTTPS. Select the command below and put your token in it.");
  await navigator.clipboard.writeText(command({ hideToken: false }));
  target.textContent = "Copied, with your token";
  setTimeout(() => (target.textContent = "Copy the curl command"), 2500);
});
