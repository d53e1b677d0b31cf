// Small helpers for building the DOM. Text always goes in as text nodes, never as markup.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * Set attributes, touching only those that change. Null, undefined and false remove one.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const name in attributes) {
    const value = attributes[name];
    if (value === null || value === undefined || value === false) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value))
      element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 */
export function html(tag, attributes = {}, ...children) {
  const element = set(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => void} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const element = html("button", { class: "bb-button", type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/** A lone text node is kept, as a new one would be styled afresh. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent === text) return;
  const { firstChild, lastChild } = element;
  if (text && firstChild instanceof Text && firstChild === lastChild) firstChild.data = text;
  else element.textContent = text;
}

/** The nearest match at or above an event's target. @param {Event} event @param {string} selector */
export function closest(event, selector) {
  const found = event.target instanceof Element ? event.target.closest(selector) : null;
  return /** @type {HTMLElement | null} */ (found);
}

/** What a control is called. @param {Element} control */
export function nameOf(control) {
  return control.ariaLabel ?? control.textContent ?? "";
}

/** A colour of the theme, as it is on this element. @param {HTMLElement} element @param {string} variable */
export function colour(element, variable) {
  const probe = element.appendChild(html("i", { style: `color: var(${variable})` }));
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

/** Settles once the next frame is on screen. */
export function afterPaint() {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

/** Add a style sheet to the page, unless it is there. @param {URL} address */
export function loadStyles({ href }) {
  if ([...document.styleSheets].some((sheet) => sheet.href === href)) return Promise.resolve();
  const link = document.head.appendChild(html("link", { rel: "stylesheet", href }));
  return new Promise((resolve) => (link.onload = link.onerror = resolve));
}

/** Show a modal dialog that removes itself on closing. @param {HTMLElement} board @param {string} title @param {...Node} content */
export function dialog(board, title, ...content) {
  const close = button("Close", () => element.close());
  const top = html("header", {}, html("h2", {}, title), close);
  const element = html("dialog", { class: "bb-dialog", "aria-label": title }, top, ...content);
  element.addEventListener("close", () => element.remove());
  board.append(element);
  element.showModal();
  return element;
}

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @param {string} filename @param {BlobPart} content */
export function download(filename, content) {
  const href = URL.createObjectURL(new Blob([content]));
  html("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
