// Joins the page's parts, signs in, and shows the view that the address names.
import { hasToken, signIn, signOut } from "./api.js";
import { byId, currentView, rememberView, reporting } from "./dom.js";
import { markChosen, showSearch, startFinder } from "./finder.js";
import { showReference } from "./reference.js";
import { learnServer, showSong } from "./song.js";
import { showTable, startTable } from "./table.js";

const TABS = ["songs", "catalogue", "reference"];

function showSignIn() {
  byId("sign-in").hidden = hasToken();
  byId("sign-out").hidden = !hasToken();
  byId("songs").inert = byId("catalogue").inert = !hasToken();
  if (!hasToken()) byId("address").focus();
}

async function showView() {
  const { page = "songs", q = "", track, detector = "", preset = "" } = currentView();
  const shown = TABS.includes(page) ? page : "songs";
  for (const tab of TABS) {
    byId(tab).hidden = tab !== shown;
    byId(`show-${tab}`).ariaPressed = tab === shown;
  }
  showSignIn();
  if (shown === "reference") return showReference(byId("reference"));
  if (!hasToken()) return;
  if (shown === "catalogue") return showTable();
  markChosen(track);
  await Promise.all([showSearch(q), learnServer().then(() => showSong(track, { detector, preset }))]);
}

async function begin() {
  if (location.hash.includes("token=")) {
    signIn(location.hash);
    rememberView({ token: "", pin: "" }, { asNewPage: false }); // keeps the token out of screenshots and bookmarks
  }
  await showView();
}

function go(changes) {
  rememberView(changes, { asNewPage: true });
  return showView();
}

startFinder({ onTrack: (track) => go({ page: "", track: track.id }), onFiles: () => go({ page: "" }) });
byId("detector").onchange = byId("preset").onchange = reporting(() => go({ detector: byId("detector").value, preset: byId("preset").value }));
for (const tab of TABS) byId(`show-${tab}`).onclick = reporting(() => go({ page: tab === "songs" ? "" : tab }));
startTable();
byId("sign-in").onsubmit = reporting(async (event) => {
  event.preventDefault();
  signIn(byId("address").value.trim());
  byId("address").value = "";
  await showView();
  byId("query").focus();
});
byId("sign-out").onclick = () => {
  signOut();
  location.replace(location.pathname);
};
document.addEventListener("signed-out", showSignIn);
addEventListener("hashchange", reporting(begin));
reporting(begin)();
