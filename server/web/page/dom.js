// Small helpers. Text always enters the page as text nodes, never as markup.
// @ts-nocheck

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function clockText(seconds) {
  const text = new Date(Math.floor(seconds) * 1000).toISOString().slice(11, 19);
  return text.replace(/^(00:0?|0)/, "");
}

export function showProblem(message) {
  byId("problem").textContent = message;
  byId("problem").hidden = !message;
}

// Wraps an event handler so that its failure is shown, in place of any earlier one.
// Being replaced by a newer request is none.
export const reporting = (action) => async (...values) => {
  try {
    showProblem("");
    await action(...values);
  } catch (error) {
    if (error.name !== "AbortError") showProblem(error.message);
  }
};

// Each call of the result gives a new signal and aborts the one before.
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

// What the page shows is in its address, after the #: `page`, `q`, `track`, `detector` and `preset`,
// and the table's `sort` and filters.
export const currentView = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function rememberView(changes, { asNewPage }) {
  const fields = Object.entries({ ...currentView(), ...changes }).filter(([, value]) => value);
  const url = new URL(fields.length ? `#${new URLSearchParams(fields)}` : location.pathname, location.href);
  if (url.href !== location.href) history[asNewPage ? "pushState" : "replaceState"](null, "", url);
}

/** Spelt as the key with fewer sharps or flats. @param {{tonic: number, mode: string}} key */
export function keyName({ tonic, mode }) {
  const tonics = mode === "minor" ? "C C♯ D E♭ E F F♯ G G♯ A B♭ B" : "C D♭ D E♭ E F F♯ G A♭ A B♭ B";
  return `${tonics.split(" ")[tonic]} ${mode}`;
}
