// Puts the page's parts together, and starts the game's own main().
import * as choosing from "./choosing.js";
import { openDatabase } from "./database.js";
import { game, loadGame } from "./game.js";
import * as http from "./http.js";
import * as input from "./input.js";
import * as kept from "./kept.js";
import { loadSavedFiles, readSavedFiles } from "./saved_files.js";
import * as screenDelay from "./screen_delay.js";
import * as server from "./server.js";
import * as songs from "./songs.js";
import * as sound from "./sound.js";
import * as text from "./text.js";
import * as typing from "./typing.js";
import * as view from "./window.js";
import * as work from "./work.js";

// Anyone can send a link, so it may change nothing that names a file, a server or how much is kept.
const HARMLESS_SETTING =
  /^((audio|look|log|rules|video)\.\w+|net\.idle_timeout|friends\.ask_to_join|game\.(\w+_taught|calibration_offered|pause_unfocused))=/;

/** Streaming lets the browser compile while it downloads, but needs a media type that not every host sends.
 * @param {Promise<Response>} download */
async function compile(download) {
  const response = await download;
  if (!response.ok) throw new Error(`its program did not download (HTTP ${response.status})`);
  return WebAssembly.compileStreaming(
    response.headers.get("Content-Type") === "application/wasm"
      ? response
      : new Response(response.body, { headers: { "Content-Type": "application/wasm" } }),
  );
}

/** `?search=chaos+fog&mode=road` stands for `--search "chaos fog" --mode road`. */
function commandLine() {
  const allowed = ["search", "mode", "difficulty", "autoplay", "sandbox"];
  return [...new URLSearchParams(location.search)]
    .filter(([name, value]) => allowed.includes(name) || (name === "set" && HARMLESS_SETTING.test(value)))
    .map(([name, value]) => (value ? `--${name}=${value}` : `--${name}`));
}

/** A challenge link has it in the fragment, perhaps beside a token. */
function challengeOption() {
  const fields = new URLSearchParams(location.hash.slice(1));
  fields.delete("token");
  return fields.has("challenge") ? [`--challenge=${location.origin}${location.pathname}#${fields}`] : [];
}

/** Two tabs would each save their own scores over the other's, so the newest one stops the rest. */
function takeOverFromOtherTabs() {
  const tabs = new BroadcastChannel("tactus");
  tabs.postMessage("opened");
  tabs.onmessage = () => view.stop("Tactus is now open in another tab.");
}

/** @param {Promise<Response>} download */
export async function start(download) {
  takeOverFromOtherTabs();
  const options = [...commandLine(), ...challengeOption()]; // before findServer erases the fragment
  // A link that is pasted over this page's address differs only in its fragment, which loads nothing.
  addEventListener("hashchange", () => location.hash && location.reload());
  const page = {
    ...choosing, ...http, ...input, ...kept, ...screenDelay, ...server, ...songs, ...sound, ...text, ...typing, ...view, ...work,
  };
  let failure = "";
  /** @param {string} line */
  const printErr = (line) => {
    console.log(line);
    failure = /^tactus: (.*)/.exec(line)?.[1] ?? failure;
  };
  const [module] = await Promise.all([compile(download), openDatabase(), server.findServer(), text.loadFonts()]);
  const [files] = await Promise.all([readSavedFiles(), kept.readKept(), loadGame(module, page, { printErr })]);
  loadSavedFiles(files);
  game.callMain(options);
  if (!view.isRunning()) throw new Error(failure);
  input.listen();
  choosing.listenForFiles();
  typing.listenForText();
}
