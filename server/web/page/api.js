// Calls to the daemon. Paths are relative, so the page also works under a proxy's prefix.
// @ts-nocheck

const token = () => localStorage.getItem("token") ?? "";

export const hasToken = () => token() !== "";
export const signOut = () => localStorage.removeItem("token");

// Takes a whole address, its fragment, or a bare token.
export function signIn(text) {
  const fields = new URLSearchParams(text.includes("token=") ? text.slice(text.indexOf("#") + 1) : { token: text });
  localStorage.setItem("token", (fields.get("token") ?? "").trim());
}

export function apiUrl(path, parameters = {}) {
  const url = new URL(`v1/${path}`, document.baseURI);
  url.search = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return url;
}

const authorization = () => `Bearer ${encodeURI(token())}`;
const unreachable = () => new Error("The server cannot be reached. Check that it is running, then try again.");

function refusal(status, problem) {
  if (status !== 401) return new Error(problem?.detail ?? `The server answered ${status}.`);
  signOut();
  document.dispatchEvent(new Event("signed-out"));
  return new Error("The server does not know that token. Ask its owner for a new address.");
}

export async function call(path, parameters, options = {}) {
  const reply = await fetch(apiUrl(path, parameters), { headers: { Authorization: authorization() }, ...options }).catch((error) => {
    throw error.name === "AbortError" ? error : unreachable();
  });
  if (reply.ok) return reply;
  throw refusal(reply.status, await reply.json().catch(() => null));
}

// Gives the new track. Only XMLHttpRequest reports how much has been sent.
export const upload = (file, onProgress) => new Promise((resolve, reject) => {
  const request = new XMLHttpRequest();
  request.open("POST", apiUrl("tracks", { name: file.name, priority: "player" }));
  request.setRequestHeader("Authorization", authorization());
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / (total || 1));
  request.onerror = () => reject(unreachable());
  request.onload = () => (request.status < 300 ? resolve(request.response) : reject(refusal(request.status, request.response)));
  request.send(file);
});

export const callJson = async (...values) => (await call(...values)).json();

// Asks again for as long as the server is still working on it.
export async function fetchTimeline(id, parameters, signal, onProgress = () => {}) {
  for (;;) {
    const reply = await call(`tracks/${id}/timeline`, { ...parameters, priority: "player", wait: 0.4 }, { signal });
    if (reply.status !== 202) return reply;
    onProgress(await reply.json());
  }
}

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

// The token goes through stdin, which keeps it out of the process list. `pin` is that of a self-signed certificate.
export function curlCommand(url, { hideToken, pin, output }) {
  const trust = pin ? ` --insecure --pinnedpubkey ${quoted(`sha256//${pin.replaceAll("-", "+").replaceAll("_", "/")}=`)}` : "";
  const header = `Authorization: Bearer ${hideToken ? "••••••••" : token()}`;
  const saving = output ? ` --fail --output ${quoted(`./${output}`)}` : "";
  return `echo ${quoted(header)} | curl -sS -H @-${trust}${saving} ${quoted(url.href)}`;
}
