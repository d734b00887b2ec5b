// Keeps a page's `data-live` regions up to date, and does what else every page of the site needs.

import { morph } from "./morph.js";
import { viewer } from "./viewer.js";

const PAUSE_MILLIS = 2000;

/** Each region's markup as the server last sent it. @type {Map<string, string>} */
const shown = new Map();

/** The viewer's newest region, while the reader is using an older one. @type {Element | null} */
let newerGames = null;

/**
 * @param {Response} response
 * @returns {Promise<Document>}
 */
const pageOf = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

/** @returns {Promise<boolean>} Whether the page may change again. */
async function refresh() {
  const response = await fetch(location.href);
  if (response.status >= 500 || response.status === 429) throw new Error(response.statusText);
  if (!response.ok) {
    location.reload();
    return false;
  }
  const page = await pageOf(response);
  // Regions refer to each other, so while the reader has text selected they all stay.
  if (getSelection()?.isCollapsed === false) return true;
  for (const fresh of page.querySelectorAll("[data-live]")) {
    const region = document.getElementById(fresh.id);
    if (!region || shown.get(fresh.id) === fresh.outerHTML) continue;
    shown.set(fresh.id, fresh.outerHTML);
    if (region.querySelector("game-viewer[data-used]")) newerGames = fresh;
    else if (fresh.querySelector("game-viewer")) region.replaceWith(fresh);
    else morph(region, fresh);
  }
  return page.querySelector("[data-changing]") !== null;
}

async function follow() {
  const notice = document.getElementById("offline");
  let isChanging = document.querySelector("[data-changing]") !== null;
  while (isChanging) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLIS));
    if (document.hidden) continue;
    try {
      isChanging = await refresh();
      notice?.setAttribute("hidden", "");
    } catch {
      notice?.removeAttribute("hidden");
    }
  }
}

document.addEventListener("submit", (event) => {
  const question = /** @type {HTMLFormElement} */ (event.target).dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A Watch button may be newer than the viewer. This comes before the viewer's own listener.
document.addEventListener(
  "click",
  (event) => {
    if (!newerGames || !(/** @type {Element} */ (event.target).closest("[data-watch]"))) return;
    document.getElementById(newerGames.id)?.replaceWith(newerGames);
    newerGames = null;
  },
  { capture: true },
);

// A game that is picked from the site's list takes the viewer's place, and the rest of the page stays as it is.
document.addEventListener("click", async (event) => {
  const link = /** @type {Element} */ (event.target).closest(".games a");
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const page = await fetch(link.href).then(pageOf, () => null);
  const [other, boards] = ["game-viewer", ".definitions"].map((selector) => page?.querySelector(selector));
  if (!other || !boards) return location.assign(link.href);
  document.querySelector(".definitions")?.replaceWith(boards);
  viewer()?.adopt(other);
  history.replaceState(null, "", link.href);
});

// Signing in leads back to the very place. The server never sees the part of an address after `#`.
document.querySelector("#signed-out a")?.addEventListener("click", (event) => {
  const here = new URLSearchParams({ next: location.pathname + location.search });
  /** @type {HTMLAnchorElement} */ (event.target).href = `/sign-in?${here}${location.hash}`;
});
const next = document.querySelector("input[name=next]");
if (next instanceof HTMLInputElement && !next.value.includes("#")) next.value += location.hash;

follow();
