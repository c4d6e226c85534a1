"use strict";

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

on("click", "[data-back]", () => history.back());

on("submit", "[data-confirm]", (form, event) => {
  if (!confirm(form.dataset.confirm)) event.preventDefault();
});

on("click", "[data-copy]", async (button) => {
  const source = document.getElementById(button.dataset.copy);
  // Without HTTPS there is no clipboard, and the selection is ready for Ctrl+C.
  getSelection().selectAllChildren(source);
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(source.textContent);
  button.textContent = button.dataset.copied;
});

// Grading

const grading = document.getElementById("wb-grading");
const hits = [...document.querySelectorAll(".wb-hit")];
let saved = Promise.resolve();

function grade(group, value) {
  for (const button of group.children) button.setAttribute("aria-pressed", button.value === value);
  const body = new URLSearchParams([...new FormData(grading), ["sku", group.dataset.sku], ["grade", value]]);
  // One after another, so that the last key pressed is the grade that stays.
  saved = saved.then(async () => {
    const response = await fetch(grading.action, { method: "POST", body, keepalive: true }).catch(() => null);
    if (response?.status === 204) {
      document.body.dispatchEvent(new Event("graded"));
    } else {
      grading.querySelector("[role=alert]").hidden = false;
      grading.scrollIntoView();
    }
  });
}

function moveTo(hit) {
  if (!hit) return;
  for (const other of hits) other.classList.toggle("wb-current", other === hit);
  hit.focus({ preventScroll: true });
  hit.scrollIntoView({ block: "nearest" });
}

on("click", ".wb-grades button", (button) => {
  grade(button.parentElement, button.getAttribute("aria-pressed") === "true" ? "" : button.value);
  moveTo(button.closest(".wb-hit"));
});

if (grading && hits.length) {
  hits[0].classList.add("wb-current");
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea")) return;
    const at = hits.findIndex((hit) => hit.classList.contains("wb-current"));
    const group = hits[at].querySelector(".wb-grades");
    if (/^[0-3]$/.test(event.key)) grade(group, event.key);
    if (event.key === "x") grade(group, "");
    if (/^[0-3j]$/.test(event.key)) moveTo(hits[at + 1]);
    if (event.key === "k") moveTo(hits[at - 1]);
  });
}

// What if

function markChanged(slider) {
  const number = slider.querySelector("[type=number]");
  slider.classList.toggle("wb-changed", number.value !== "" && Number(number.value) !== Number(number.placeholder));
}

document.querySelectorAll(".wb-slider").forEach(markChanged);

on("input", ".wb-slider", (slider, event) => {
  for (const input of slider.querySelectorAll("input")) if (input !== event.target) input.value = event.target.value;
  markChanged(slider);
});

on("click", "[data-draft]", (button) => {
  const query = new URLSearchParams(button.dataset.draft);
  const settings = button.closest(".wb-settings");
  for (const input of button.form.elements) {
    if (input.name && !settings.contains(input) && (input.type !== "checkbox" || input.checked)) {
      query.append(input.name, input.value);
    }
  }
  location.search = query;
});

// Editors

on("input", "[list=wb-products]", async (input) => {
  const typed = input.value;
  const picked = [...input.list.options].find((option) => option.value === typed);
  const name = input.closest(".wb-line")?.querySelector("span");
  if (name) name.textContent = picked?.textContent ?? "";
  if (picked) return;
  const response = await fetch(`${input.list.dataset.source}?${new URLSearchParams({ sku: typed })}`);
  const options = await response.text();
  if (response.ok && !response.redirected && input.value === typed) input.list.innerHTML = options;
});

on("input", ".wb-line:last-child [name=sku]", (input) => {
  const line = input.closest(".wb-line");
  const blank = line.cloneNode(true);
  for (const field of blank.querySelectorAll("input")) field.value = "";
  blank.querySelector("span").textContent = "";
  line.after(blank);
});

on("click", "[data-move]", (button) => {
  const row = button.closest("tr");
  if (button.dataset.move === "up") row.previousElementSibling?.before(row);
  else row.nextElementSibling?.after(row);
  button.focus();
});
