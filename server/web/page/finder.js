// The search box, its hits, and dropped files.
import { callJson } from "./api.js";
import { byId, clockText, element, latestOnly, reporting } from "./dom.js";

function describeSearch(reply, shown, local) {
  const lines = reply.errors.map((error) => `${error.source}: ${error.detail}`);
  if (reply.pending.length) lines.unshift(`Still searching: ${reply.pending.join(", ")}…`);
  else if (!shown) lines.unshift(local ? "Nothing on this server. Press Enter to ask every source." : "Nothing found.");
  return lines.join("\n");
}

function acceptFiles(onFile) {
  byId("file").onchange = ({ target }) => {
    if (target.files.length) onFile(target.files[0]);
    target.value = "";
  };
  for (const name of ["dragover", "dragleave", "drop"]) {
    addEventListener(name, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dragging", name === "dragover");
      if (name === "drop" && event.dataTransfer.files.length) onFile(event.dataTransfer.files[0]);
    });
  }
}

// Returns the function that searches the server's own songs.
export function startFinder({ onTrack, onFile }) {
  const nextSignal = latestOnly();
  let chosenId;

  function choose(track) {
    chosenId = track.id;
    for (const button of byId("hits").querySelectorAll("button")) button.ariaPressed = button.value === chosenId;
    onTrack(track);
  }

  function hit(track) {
    const properties = { value: track.id, ariaPressed: track.id === chosenId, onclick: () => choose(track) };
    return element("li", {}, element("button", properties,
      element("span", { dir: "auto" }, track.title),
      element("small", {}, track.duration ? clockText(track.duration) : ""),
      element("small", { dir: "auto" }, track.artist),
      element("small", {}, track.source)));
  }

  async function search(source = "local", earlier = [], cursor = "") {
    const signal = nextSignal();
    const parameters = { q: byId("query").value, source, cursor, limit: 30, wait: 0.5 };
    for (;;) {
      const reply = await callJson("search", parameters, { signal });
      const tracks = [...earlier, ...reply.tracks];
      byId("hits").replaceChildren(...tracks.map(hit));
      byId("search-state").textContent = describeSearch(reply, tracks.length, source === "local");
      byId("more").hidden = !reply.next;
      byId("more").onclick = reporting(() => search(source, tracks, reply.next));
      if (!reply.pending.length) return;
      await new Promise((resume) => setTimeout(resume, 300));
    }
  }

  byId("query").oninput = reporting(() => search());
  byId("search").onsubmit = reporting((event) => {
    event.preventDefault();
    return search("");
  });
  acceptFiles(reporting(async (file) => {
    await onFile(file);
    await search();
  }));
  return search;
}
