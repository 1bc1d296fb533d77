// Finds and creates elements. Text is never inserted as HTML, because players and games supply much of it.

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {string} color
 */
export function tinted(element, color) {
  element.style.setProperty("--color", color);
  return element;
}

/**
 * Skips unchanged text, which avoids a layout and keeps a screen reader from repeating it.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<HTMLElement, string>} */
const shownRows = new WeakMap();

/**
 * Fills a list with an element for each row, unless it shows those rows already.
 * @template Row
 * @param {HTMLElement} list
 * @param {readonly Row[]} rows
 * @param {(row: Row) => Node} render
 */
export function setRows(list, rows, render) {
  const summary = JSON.stringify(rows);
  if (shownRows.get(list) === summary) return;
  shownRows.set(list, summary);
  list.replaceChildren(...rows.map(render));
}

/**
 * Keeps one element of a list for each key, in the rows' order. An element stays in the page while its row does, so
 * that an update never loses a click or the keyboard focus.
 * @template Row
 * @param {HTMLElement} list
 * @param {readonly Row[]} rows
 * @param {{ key: (row: Row) => string, create: (row: Row) => HTMLElement,
 *           fill: (element: HTMLElement, row: Row) => void }} how
 */
export function setKeyedRows(list, rows, { key, create, fill }) {
  const keys = new Set(rows.map(key));
  const elements = new Map();
  for (const element of /** @type {HTMLElement[]} */ ([...list.children])) {
    if (keys.has(element.dataset.key ?? "")) elements.set(element.dataset.key, element);
    else element.remove();
  }
  // Moving an element takes its focus, so the others move around the one that has it.
  const held = list.querySelector(":scope > :is(:focus-within, :active)");
  let next = list.firstElementChild;
  for (const row of rows) {
    const element = elements.get(key(row)) ?? create(row);
    if (!elements.has(key(row))) element.dataset.key = key(row);
    if (element === next || element === held) next = element.nextElementSibling;
    else list.insertBefore(element, next);
    fill(element, row);
  }
}
