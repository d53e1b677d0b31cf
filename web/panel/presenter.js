// In presenter mode the panel's results are as large as will fit without scrolling.

import { appRoot } from "./dom.js";

const ZOOMS = [1.45, 1.3, 1.18, 1.08, 1, 0.92];
const DESIGN_WINDOW = [1280, 720];

const watcher = new MutationObserver(enlarge);

function enlarge() {
  const panel = document.querySelector("[data-testid=stMain]");
  if (!(panel instanceof HTMLElement)) return;
  const screen = Math.min(innerWidth / DESIGN_WINDOW[0], innerHeight / DESIGN_WINDOW[1]);
  const parts = [...panel.querySelectorAll(".stHtml, .stMarkdown, .katex-display, .bb-scroll")];
  for (const zoom of ZOOMS) {
    panel.style.setProperty("--bb-zoom", String(zoom * screen));
    const narrow = parts.every((part) => part.scrollWidth <= part.clientWidth + 2);
    if (narrow && panel.scrollHeight <= panel.clientHeight) return;
  }
}

/** @param {boolean} presenting */
export function fitPanel(presenting) {
  watcher.disconnect();
  removeEventListener("resize", enlarge);
  if (!presenting) return;
  const view = appRoot().querySelector("[data-testid=stAppViewContainer]") ?? appRoot();
  watcher.observe(view, { childList: true, subtree: true });
  addEventListener("resize", enlarge);
  enlarge();
}
