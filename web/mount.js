// The entry point. A host gives an element and a transport; nothing here is shared between boards.

/** @import {Host, Transport} from "./types.js" */
import { Board } from "./board.js";
import { loadStyles } from "./dom.js";

export { loadStyles };

const SHEETS =
  "theme access page panel inputs canvas table teaching factors decisions narrow".split(" ");

/**
 * Show a board in `element`, whose id tells it from the page's other boards after a reload.
 * @param {HTMLElement} element @param {Transport} transport @param {Host} [host]
 */
export async function mount(element, transport, host = {}) {
  await Promise.all([
    ...SHEETS.map((name) => loadStyles(new URL(`styles/${name}.css`, import.meta.url))),
    document.fonts.load('600 16px "Source Sans"'),
  ]);
  return new Board(element, transport, host);
}
