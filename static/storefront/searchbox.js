// Results as you type, and the suggestion box: an ARIA combobox whose focus stays in the input.

import { byId, go, home, newKey, parse } from "./navigation.js";

const PAUSE_MS = 40;
// Most half-built syllables are not worth a search, but phone keyboards compose every word, so a pause still is.
const COMPOSING_PAUSE_MS = 350;

const input = byId("q");
const box = byId("suggestions");
const options = () => [...box.querySelectorAll("[role=option]")];
const active = () => box.querySelector("[aria-selected=true]");

let typist = newKey(); // names one run of keystrokes, of which analytics counts the last
let timer;
let suggesting = new AbortController();

function searchUrl(unfinished) {
  const query = new URLSearchParams();
  if (input.value.trim()) {
    query.set("q", input.value.trim());
    if (unfinished && !/\s$/.test(input.value)) query.set("prefix", "true");
    if (new URLSearchParams(location.search).get("explain") === "true") query.set("explain", "true");
  }
  return `${home}?${query}`.replace(/\?$/, "");
}

function typed(pause) {
  clearTimeout(timer);
  activate(null);
  timer = setTimeout(() => {
    const url = searchUrl(true);
    if (url !== location.pathname + location.search || byId("main").ariaBusy) go(url, { typist });
    suggest();
  }, pause);
}

async function suggest() {
  if (!input.value.trim()) return dismiss();
  suggesting.abort();
  const { signal } = (suggesting = new AbortController());
  const html = await fetch(`${home}suggestions?${new URLSearchParams({ q: input.value })}`, { signal })
    .then((response) => (response.ok ? response.text() : ""))
    .catch(() => "");
  if (signal.aborted) return;
  box.replaceChildren(...parse(html).body.children);
  expand(options().length > 0 && document.activeElement === input);
}

function expand(open) {
  box.hidden = !open;
  input.setAttribute("aria-expanded", open);
  activate(null);
}

function dismiss() {
  suggesting.abort();
  expand(false);
}

function activate(option) {
  active()?.removeAttribute("aria-selected");
  if (!option) return input.removeAttribute("aria-activedescendant");
  option.setAttribute("aria-selected", "true");
  option.scrollIntoView({ block: "nearest" });
  input.setAttribute("aria-activedescendant", option.id);
}

function finish() {
  clearTimeout(timer);
  dismiss();
  typist = newKey();
  if (matchMedia("(pointer: coarse)").matches) input.blur(); // puts the phone's keyboard away
}

input.addEventListener("input", (event) => typed(event.isComposing ? COMPOSING_PAUSE_MS : PAUSE_MS));
input.addEventListener("compositionend", () => typed(PAUSE_MS));

input.addEventListener("keydown", (event) => {
  // These keys belong to the input method. Safari ends the composition first, and marks the key with 229.
  if (event.isComposing || event.keyCode === 229) return;
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    if (box.hidden) suggest();
    else {
      const stops = [null, ...options()];
      activate(stops.at((stops.indexOf(active()) + (event.key === "ArrowDown" ? 1 : -1)) % stops.length));
    }
  } else if (event.key === "Enter" && active()) active().click();
  else if (event.key === "Escape" && !box.hidden) dismiss();
  else return;
  event.preventDefault();
});

input.addEventListener("blur", () => {
  dismiss();
  typist = newKey();
});
box.addEventListener("mousedown", (event) => event.preventDefault()); // a blur would hide the link before its click
box.addEventListener("click", finish);

byId("search").addEventListener("submit", (event) => {
  event.preventDefault();
  finish();
  go(searchUrl(false), { replace: new URLSearchParams(location.search).has("prefix") });
});

// The box follows the page, but never under the shopper's fingers.
let editedSinceRequest = false;
input.addEventListener("input", () => (editedSinceRequest = true));
document.addEventListener("requesting", () => (editedSinceRequest = false));
document.addEventListener("swapped", ({ detail }) => {
  if (detail.restored) finish();
  if (detail.restored || !(detail.typing || editedSinceRequest)) input.value = byId("main").dataset.query;
});
