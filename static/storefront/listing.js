// What happens among the products: further pages, clicks, the explain panel and pictures.

import { byId, home, isPlain, load } from "./navigation.js";

const sheet = byId("sheet");
const nearEnd = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && showMore(), {
  rootMargin: "1200px",
});
let paging = new AbortController();
let explaining = new AbortController();
let busy = false;

function watchEnd() {
  paging.abort();
  paging = new AbortController();
  busy = false;
  nearEnd.disconnect();
  if (byId("more")) nearEnd.observe(byId("more"));
}

async function showMore() {
  const link = byId("more");
  if (busy || !link) return;
  busy = true;
  const page = await load(`${home}more${link.search}`, paging.signal);
  if (!page) return;
  if (page.title) return location.assign(link.href); // a whole page, which says why there is no list
  const grid = document.querySelector("#results .grid");
  // A cursor that has outlived its snapshot may offer a product again.
  const shown = new Set([...grid.children].map((card) => card.dataset.sku));
  const fresh = [...page.querySelectorAll(".card")].filter((card) => !shown.has(card.dataset.sku));
  grid.append(...fresh);
  if (document.activeElement === link) fresh[0]?.querySelector(".name").focus();
  link.replaceWith(...page.querySelectorAll("#more"));
  watchEnd();
}

async function explain(url) {
  explaining.abort();
  const page = await load(url, (explaining = new AbortController()).signal);
  if (!page) return;
  const panel = page.getElementById("why");
  if (!panel) return location.assign(url);
  sheet.replaceChildren(panel);
  sheet.showModal();
}

function recordClick({ target, button }) {
  const product = target.closest("#results .name, #suggestions [data-sku]")?.closest("[data-sku]");
  const { queryId } = byId("main").dataset;
  if (!product || !queryId || button > 1) return;
  const place = [...document.querySelectorAll("#results .card")].indexOf(product);
  const position = place < 0 ? "" : Number(byId("results").dataset.position) + place + 1;
  navigator.sendBeacon(`${home}click`, new URLSearchParams({ query_id: queryId, sku: product.dataset.sku, position }));
}

document.addEventListener("auxclick", recordClick);
document.addEventListener("click", (event) => {
  recordClick(event);
  if (!isPlain(event)) return;
  const link = event.target.closest("a");
  if (link?.id === "more") showMore();
  else if (link?.matches(".why-link")) explain(link.href);
  else if (link?.matches(".thumbnails a")) byId(link.hash.slice(1)).scrollIntoView({ block: "nearest" });
  else if (event.target === sheet || link?.matches("#sheet [data-close]")) sheet.close();
  else return;
  event.preventDefault();
});

// An image that fails gives way to the placeholder beneath it.
document.addEventListener("error", ({ target }) => target instanceof HTMLImageElement && target.remove(), true);
for (const image of [...document.images]) {
  if (image.complete && !image.naturalWidth) image.decode().catch(() => image.remove());
}

document.addEventListener("swapped", () => {
  explaining.abort();
  sheet.close();
  watchEnd();
});
watchEnd();
