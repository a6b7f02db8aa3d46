// Calls to the daemon. Paths are relative, so the page also works under a proxy's prefix.

const stored = (name) => sessionStorage.getItem(name) ?? "";

export const hasToken = () => stored("token") !== "";

// Takes a whole address, its fragment, or a bare token.
export function signIn(text) {
  const fields = new URLSearchParams(text.includes("token=") ? text.slice(text.indexOf("#") + 1) : { token: text });
  for (const name of ["token", "pin"]) sessionStorage.setItem(name, (fields.get(name) ?? "").trim());
}

export function apiUrl(path, parameters = {}) {
  const url = new URL(`v1/${path}`, document.baseURI);
  url.search = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return url;
}

export async function call(path, parameters, options = {}) {
  const headers = { Authorization: `Bearer ${encodeURI(stored("token"))}` };
  const reply = await fetch(apiUrl(path, parameters), { headers, ...options }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server cannot be reached. Check that it is running, then try again.");
  });
  if (reply.ok) return reply;
  if (reply.status === 401) document.dispatchEvent(new Event("signed-out"));
  const problem = await reply.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered ${reply.status}.`);
}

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

// The token goes through stdin, which keeps it out of the process list.
export function curlCommand(url, { hideToken }) {
  const pin = stored("pin").replaceAll("-", "+").replaceAll("_", "/");
  const trust = pin ? ` --insecure --pinnedpubkey ${quoted(`sha256//${pin}=`)}` : "";
  const header = `Authorization: Bearer ${hideToken ? "••••••••" : stored("token")}`;
  return `echo ${quoted(header)} | curl -sS -H @-${trust} ${quoted(url.href)}`;
}
