// The entry point. Streamlit calls `receive` with each new payload; all state lives in modules,
// so the canvas outlasts reruns and page switches.

import { Board } from "./board.js";
import * as channel from "./channel/channel.js";
import { withoutDelay } from "./channel/shortcuts.js";
import { html } from "./dom.js";
import { guardDoubleClicks } from "./input/clicks.js";
import { listenForKeys } from "./input/keys.js";
import { listenToPanel } from "./input/panel.js";
import { showTable } from "./table/grid.js";

await Promise.all([
  ...["theme", "page", "panel", "canvas", "table", "teaching", "factors", "decisions"].map(
    loadStyles,
  ),
  document.fonts.load('600 16px "Source Sans"'),
]);

const board = new Board();
guardDoubleClicks();
listenForKeys(board);
listenToPanel(board);
channel.onPreview((payload) => board.show(payload));

/** @param {string} name */
function loadStyles(name) {
  const href = new URL(`styles/${name}.css`, import.meta.url).href;
  const link = html("link", { rel: "stylesheet", href });
  document.head.append(link);
  return new Promise((resolve) => (link.onload = link.onerror = resolve));
}

/**
 * @param {{data: Uint8Array, parentElement: HTMLElement,
 *   setStateValue: (name: string, value: unknown) => void}} component
 */
export function receive({ data, parentElement, setStateValue }) {
  const payload = JSON.parse(new TextDecoder().decode(data));
  if (payload.table) showTable(parentElement, payload.table, payload.acknowledged);
  else if (
    channel.accept(payload, (message) => withoutDelay(() => setStateValue("message", message)))
  ) {
    board.show(payload);
  }
}
