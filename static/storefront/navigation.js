// Follows links and forms without a page load, and gives each history entry back as it was left.
// It tells the other modules through "requesting", "swapping" and "swapped" events on the document.

const REMEMBERED_ENTRIES = 12;
const LONGEST_RETRY_MS = 8000;
const PREFIX = "shelfrank:";

export const byId = (id) => document.getElementById(id);
export const home = document.body.dataset.home;
export const newKey = () => Date.now().toString(36) + Math.random().toString(36).slice(2);
export const announce = (text) => (byId("announcer").textContent = text);

let entry; // {key, url} of the history entry on show
let loading = new AbortController();

/** A click that is not asking for a new tab or window. */
export const isPlain = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey || event.button);

export const parse = (html) => new DOMParser().parseFromString(html, "text/html");

/** The page at `url`, asked for again until the server answers. Null once `signal` aborts. */
export async function load(url, signal, headers = {}) {
  for (let delay = 500; !signal.aborted; delay = Math.min(2 * delay, LONGEST_RETRY_MS)) {
    const html = await fetch(url, { signal, headers })
      .then((response) => (response.status < 500 && response.status !== 429 ? response.text() : null))
      .catch(() => null);
    if (signal.aborted) break;
    byId("offline").hidden = html !== null;
    if (html !== null) return parse(html);
    await new Promise((retry) => {
      setTimeout(retry, delay);
      addEventListener("online", retry, { once: true, signal });
    });
  }
  return null;
}

/** Shows `url`. Starting another abandons this one, so a slow answer never replaces a newer one. */
export async function go(url, { replace = false, typist = "" } = {}) {
  const signal = restart();
  const main = byId("main");
  const sameSearch = new URL(url, location).searchParams.get("q")?.trim() === main.dataset.query.trim();
  const headers = sameSearch ? { "X-Query-Id": main.dataset.queryId } : { "X-Typist": typist };
  main.setAttribute("aria-busy", "true");
  document.dispatchEvent(new CustomEvent("requesting"));
  const page = await load(url, signal, headers);
  if (!page) return;
  if (!page.getElementById("main")) return location.assign(url);

  // A run of keystrokes makes one history entry.
  const inPlace = replace || (typist && entry.typist === typist) || new URL(url, location).href === location.href;
  if (!inPlace) remember();
  history[inPlace ? "replaceState" : "pushState"]({ key: newKey() }, "", url);
  enter(typist);
  swap(page, { typing: Boolean(typist) });
  if (!replace || location.pathname === home) scrollTo(0, 0);
  announce(byId("summary")?.innerText ?? "");
}

function restart() {
  loading.abort();
  loading = new AbortController();
  return loading.signal;
}

function enter(typist = "") {
  if (!history.state?.key) history.replaceState({ key: newKey() }, "");
  entry = { key: PREFIX + history.state.key, url: location.pathname + location.search, typist };
}

function swap(page, detail) {
  const focused = byId("main").contains(document.activeElement) && selectorOf(document.activeElement);
  document.dispatchEvent(new CustomEvent("swapping"));
  document.title = page.title;
  byId("main").replaceWith(page.getElementById("main"));
  document.dispatchEvent(new CustomEvent("swapped", { detail }));
  if (!focused) return;
  document.querySelector(focused)?.focus({ preventScroll: true });
  if (document.activeElement === document.body) byId("main").focus({ preventScroll: true });
}

/** Finds the same control in the next version of the page. */
function selectorOf(control) {
  if (control.id) return `#${CSS.escape(control.id)}`;
  if (!control.name) return "#filters [aria-current]";
  const value = control.type === "checkbox" ? `[value="${CSS.escape(control.value)}"]` : "";
  return `#main [name="${CSS.escape(control.name)}"]${value}`;
}

function remember() {
  const title = document.querySelector("title").outerHTML;
  try {
    const keys = Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX));
    for (const key of keys.sort().slice(0, -REMEMBERED_ENTRIES)) sessionStorage.removeItem(key);
    sessionStorage.setItem(entry.key, JSON.stringify({ html: title + byId("main").outerHTML, top: scrollY }));
  } catch {
    // Storage is full or forbidden: Back then shows the first page of the list.
  }
}

function recall() {
  let saved;
  try {
    saved = JSON.parse(sessionStorage.getItem(entry.key));
  } catch {
    // Storage is forbidden.
  }
  if (!saved) return false;
  swap(parse(saved.html), { restored: true });
  byId("main").removeAttribute("aria-busy");
  scrollTo(0, saved.top);
  return true;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-go]");
  if (!link || !isPlain(event)) return;
  event.preventDefault();
  go(link.href, { replace: link.dataset.go === "replace" });
});

addEventListener("popstate", () => {
  if (location.pathname + location.search === entry.url && !history.state) {
    return history.replaceState({ key: entry.key.slice(PREFIX.length) }, ""); // a link within the page
  }
  restart();
  remember();
  enter();
  if (!recall()) location.reload();
});
addEventListener("pagehide", remember);

// Other modules listen for "swapped", and have all run by this event.
addEventListener("DOMContentLoaded", () => {
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") recall();
});
addEventListener("pageshow", (event) => event.persisted && recall());

history.scrollRestoration = "manual";
document.documentElement.classList.add("scripted");
enter();
