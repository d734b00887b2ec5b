// Keeps a page's `data-live` regions up to date, and asks before a form with `data-confirm` is sent.

const PAUSE_MILLIS = 2000;

/** Each region's markup as the server last sent it. @type {Map<string, string>} */
const shown = new Map();

/** The viewer's newest region, while the reader is using an older one. @type {Element | null} */
let newerGames = null;

/**
 * Replaces a region, and keeps its open folds, its scrolled lists and the focus.
 * @param {Element} region
 * @param {Element} fresh
 */
function replace(region, fresh) {
  const open = [...region.querySelectorAll("details[id][open]")].map(({ id }) => id);
  const scrolled = [...region.querySelectorAll(".scroll")].map(({ scrollLeft, scrollTop }) => [
    scrollLeft,
    scrollTop,
  ]);
  const controls = "a, button, summary";
  const focused = [...region.querySelectorAll(controls)].findIndex(
    (control) => control === document.activeElement,
  );
  const label = document.activeElement?.textContent;
  region.replaceWith(fresh);
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  fresh
    .querySelectorAll(".scroll")
    .forEach((list, index) => list.scrollTo(scrolled[index]?.[0], scrolled[index]?.[1]));
  const successor = fresh.querySelectorAll(controls)[focused];
  if (successor instanceof HTMLElement && successor.textContent === label)
    successor.focus({ preventScroll: true });
}

/** @returns {Promise<boolean>} Whether the page may change again. */
async function refresh() {
  const response = await fetch(location.href);
  if (response.status >= 500 || response.status === 429) throw new Error(response.statusText);
  if (!response.ok) {
    location.reload();
    return false;
  }
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // Regions refer to each other, so while the reader has text selected they all stay.
  if (getSelection()?.isCollapsed === false) return true;
  for (const fresh of page.querySelectorAll("[data-live]")) {
    const region = document.getElementById(fresh.id);
    if (!region || shown.get(fresh.id) === fresh.outerHTML) continue;
    shown.set(fresh.id, fresh.outerHTML);
    if (region.querySelector("game-viewer[data-used]")) newerGames = fresh;
    else replace(region, fresh);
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

follow();

export {};
