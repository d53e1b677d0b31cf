// Sizes text to its room: a caption always, and in presenter mode the panel's results.

const ZOOMS = [1.45, 1.3, 1.18, 1.08, 1, 0.92, 0.85];
const CAPTION_SCALES = [1, 0.9, 0.8, 0.7, 0.6, 0.5];
const DESIGN_WINDOW = [1280, 720];
const SCROLLERS = ".bb-scrolling, .bb-scroll, .bb-factors, .bb-editor-grid";

/** As large as shows everything. @param {HTMLElement} panel @param {HTMLElement} board */
export function fitPanel(panel, { clientWidth, clientHeight }) {
  const screen = Math.max(
    1,
    Math.min(clientWidth / DESIGN_WINDOW[0], clientHeight / DESIGN_WINDOW[1]),
  );
  const scrollers = [panel, ...panel.querySelectorAll(SCROLLERS)];
  const lines = [...panel.querySelectorAll(".bb-formula, .bb-editor-grid span")];
  for (const zoom of ZOOMS) {
    panel.style.setProperty("--bb-zoom", String(zoom * screen));
    if (scrollers.every(whole) && lines.every(narrow)) return;
  }
  // What has to scroll anyway may as well be legible.
  panel.style.setProperty("--bb-zoom", String(screen));
}

/** A long caption first takes more room, and then smaller type. @param {HTMLElement} words */
export function fitCaption(words) {
  for (const scale of CAPTION_SCALES) {
    words.style.setProperty("--bb-caption-scale", String(scale));
    if (whole(words)) return;
  }
}

/** @param {Element} box */
function narrow(box) {
  return box.scrollWidth <= box.clientWidth + 1;
}

/** @param {Element} box */
function whole(box) {
  return narrow(box) && box.scrollHeight <= box.clientHeight + 1;
}
