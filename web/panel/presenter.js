// In presenter mode the panel's results are as large as will fit without scrolling.

const ZOOMS = [1.45, 1.3, 1.18, 1.08, 1, 0.92];
const DESIGN_WINDOW = [1280, 720];

/** @param {HTMLElement} panel @param {HTMLElement} board */
export function fitPanel(panel, { clientWidth, clientHeight }) {
  const screen = Math.min(clientWidth / DESIGN_WINDOW[0], clientHeight / DESIGN_WINDOW[1]);
  const parts = [panel, ...panel.querySelectorAll(".bb-formula, .bb-scroll, .bb-factors")];
  for (const zoom of ZOOMS) {
    panel.style.setProperty("--bb-zoom", String(zoom * screen));
    const narrow = parts.every((part) => part.scrollWidth <= part.clientWidth + 2);
    if (narrow && panel.scrollHeight <= panel.clientHeight) return;
  }
}
