// Joins the page's parts, and signs in.
import { hasToken, signIn } from "./api.js";
import { byId, reporting, showProblem } from "./dom.js";
import { startFinder } from "./finder.js";
import { showReference } from "./reference.js";
import { listPresets, openFile, openSong } from "./song.js";

const search = startFinder({ onTrack: reporting(openSong), onFile: reporting(openFile) });

const begin = reporting(async () => {
  if (location.hash.includes("token=")) {
    signIn(location.hash);
    history.replaceState(null, "", location.pathname); // keeps the token out of screenshots and bookmarks
  }
  showProblem("");
  byId("sign-in").hidden = hasToken();
  if (hasToken()) await Promise.all([search(), listPresets()]);
});

function showTab(name) {
  for (const tab of ["songs", "reference"]) {
    byId(tab).hidden = tab !== name;
    byId(`show-${tab}`).setAttribute("aria-pressed", tab === name);
  }
}

byId("show-songs").onclick = () => showTab("songs");
byId("show-reference").onclick = reporting(async () => {
  await showReference(byId("reference"));
  showTab("reference");
});
byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  signIn(byId("address").value.trim());
  begin();
};
document.addEventListener("signed-out", () => (byId("sign-in").hidden = false));
addEventListener("hashchange", begin);
begin();
