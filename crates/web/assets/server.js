// Calls the server for a page that holds a person's work, and waits out whatever is not that work's fault.

/** @typedef {{message: string, remedy?: string, line?: number | null}} Fault */

const RETRY_MILLIS = 2000;

export class Refusal extends Error {}

/**
 * @param {Fault} fault
 * @returns {string}
 */
export function told({ message, remedy }) {
  return `${message.replace(/^\p{Ll}/u, (first) => first.toUpperCase())}${remedy ? ` — ${remedy}` : ""}`;
}

/**
 * Tries again while the server is away or busy, or the sign-in is lost, and says so on the page.
 * @param {string} path
 * @param {BodyInit} [body] Without one it is a GET.
 * @returns {Promise<Response>}
 */
export async function call(path, body) {
  for (;;) {
    const response = await fetch(path, { method: body === undefined ? "GET" : "POST", body }).catch(
      () => null,
    );
    const status = response?.status ?? 503;
    const isAway = status === 429 || status > 500;
    byId("offline").hidden = !isAway;
    byId("signed-out").hidden = status !== 401;
    if (response?.ok) return response;
    if (!isAway && status !== 401) {
      const answer = await response?.json().catch(() => null);
      throw new Refusal(told(answer?.error ?? { message: "The server refused that." }));
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLIS));
  }
}

/**
 * @param {string} id
 * @returns {HTMLInputElement} It is typed as the element whose properties the pages use most.
 */
export function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}
