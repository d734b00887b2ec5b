// Changes a part of the page in place, so that the focus, the caret, open folds, scrolled lists and a
// click that is under way all survive.

/**
 * Makes `old` like `fresh`, whose nodes it may take.
 * @param {Element} old
 * @param {Element} fresh
 */
export function morph(old, fresh) {
  const value = "value" in fresh ? fresh.value : undefined;
  const isKept = (/** @type {string} */ name) => name === "open" && old instanceof HTMLDetailsElement;
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !isKept(name)) old.removeAttribute(name);
  }
  for (const { name, value: text } of fresh.attributes) {
    if (old.getAttribute(name) !== text && !isKept(name)) old.setAttribute(name, text);
  }
  morphChildren(old, fresh);
  if (old instanceof HTMLSelectElement) old.value = String(value);
  if (old instanceof HTMLInputElement) {
    old.checked = fresh.hasAttribute("checked");
    const isTheReaders = old === document.activeElement || old.type === "file" || "kept" in old.dataset;
    if (!isTheReaders) old.value = String(value);
  }
}

/**
 * Elements are paired by their ids, and other nodes in order.
 * @param {Element} old
 * @param {Element} fresh
 */
export function morphChildren(old, fresh) {
  /** @type {(node: Node) => string} */
  const identity = (node) => `${node.nodeName} ${node instanceof Element ? node.id : ""}`;
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of [...old.childNodes].reverse()) {
    if (!spare.get(identity(node))?.push(node)) spare.set(identity(node), [node]);
  }
  const pairs = [...fresh.childNodes].map((node) => [spare.get(identity(node))?.pop() ?? node, node]);
  for (const node of [...spare.values()].flat()) node.remove();
  /** @type {ChildNode | null} */
  let next = old.firstChild;
  for (const [kept, node] of pairs) {
    if (kept === next) next = kept.nextSibling;
    else old.insertBefore(kept, next);
    if (kept === node) continue;
    if (kept instanceof Element && node instanceof Element) morph(kept, node);
    else if (kept.nodeValue !== node.nodeValue) kept.nodeValue = node.nodeValue;
  }
}

/**
 * @param {string} markup The server's, in which all text is escaped.
 * @returns {HTMLElement} An element that holds it.
 */
export function parsed(markup) {
  return new DOMParser().parseFromString(`<body>${markup}`, "text/html").body;
}
