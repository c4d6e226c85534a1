// Applies a filter as soon as it is chosen, and makes the panel a drawer on small screens.

import { byId, go, home } from "./navigation.js";

const root = document.documentElement;
const isOpen = () => root.classList.contains("drawer-open");
let panel = { unfolded: [], top: 0 }; // what the next version of the panel should keep

function apply(form) {
  const filled = [...new FormData(form)].filter(([, value]) => value.trim());
  go(`${home}?${new URLSearchParams(filled)}`);
}

function setDrawer(wanted) {
  const filters = byId("filters");
  const open = wanted && filters !== null;
  root.classList.toggle("drawer-open", open);
  for (const behind of document.querySelectorAll(".skip, .masthead, .tiles, #results, footer")) behind.inert = open;
  if (!filters) return;
  filters.role = open ? "dialog" : "region";
  filters.ariaModal = open ? "true" : null;
}

function closeDrawer() {
  setDrawer(false);
  byId("open-filters").focus();
}

/** On a phone the row of sorts is wider than the screen. */
function showChosenSort() {
  const chosen = document.querySelector(".sorts [aria-current]");
  if (chosen?.previousElementSibling) chosen.parentElement.scrollLeft = chosen.offsetLeft - innerWidth / 2;
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("#filters [type=checkbox]")) apply(target.form);
});

document.addEventListener("submit", (event) => {
  if (!event.target.closest("#filters")) return;
  event.preventDefault();
  apply(event.target);
});

document.addEventListener("click", (event) => {
  if (event.target.closest("#open-filters")) {
    setDrawer(true);
    byId("close-filters").focus();
  } else if (event.target.id === "filters" ? isOpen() : event.target.closest("#filters [data-close]")) {
    // A price that was typed but not yet applied.
    const prices = [...document.querySelectorAll("#filters .range input")];
    if (event.target.id === "show-results" && prices.some((price) => price.value !== price.defaultValue)) {
      if (!event.target.form.reportValidity()) return;
      apply(event.target.form);
    }
    closeDrawer();
  } else return;
  event.preventDefault();
});

document.addEventListener("keydown", (event) => event.key === "Escape" && isOpen() && closeDrawer());
matchMedia("(min-width: 860px)").addEventListener("change", () => setDrawer(false));

document.addEventListener("swapping", () => {
  panel = {
    unfolded: [...document.querySelectorAll("#filters details[open]")].map((details) => details.id),
    top: document.querySelector("#filters .sheet-body")?.scrollTop ?? 0,
  };
});

document.addEventListener("swapped", ({ detail }) => {
  setDrawer(isOpen() && !detail.restored);
  showChosenSort();
  if (detail.typing) return;
  for (const id of panel.unfolded) byId(id)?.setAttribute("open", "");
  document.querySelector("#filters .sheet-body")?.scrollTo(0, panel.top);
});
showChosenSort();
