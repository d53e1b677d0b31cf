// The entry point. A host gives an element and a transport; nothing here is shared between boards.

/** @import {Host, Transport} from "./types.js" */
import { Board } from "./board.js";
import { isEmbed } from "./chrome/embed.js";
import { loadStyles } from "./dom.js";
import { libraries } from "./libraries.js";

export { isEmbed, libraries, loadStyles };

const SHEETS =
  "theme access page panel navigation inputs canvas curves table teaching factors decisions homework marking plots time narrow embed".split(
    " ",
  );

/**
 * Show a board in `element`, whose id tells it from the page's other boards after a reload.
 * @param {HTMLElement} element @param {Transport} transport @param {Host} [host]
 */
export async function mount(element, transport, host = {}) {
  const locate = host.sheet ?? ((path) => new URL(path, import.meta.url));
  await Promise.all([
    ...SHEETS.map((name) => loadStyles(locate(`styles/${name}.css`))),
    document.fonts.load('600 16px "Source Sans"'),
  ]);
  return new Board(element, transport, host);
}
