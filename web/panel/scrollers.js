// Whatever scrolls is a stop for Tab, so that the arrows can scroll it. Safari does not see to
// that by itself.

import { set } from "../dom.js";

const SCROLLERS = ".bb-scroll, .bb-scrolling, .bb-factors, .bb-formula, .bb-words, .bb-notice span";
/** Measuring waits for a pause, so that it delays no click. */
const PAUSE_MS = 100;

/** @param {HTMLElement} board */
export function reachScrollers(board) {
  let timer = 0;
  const later = () => {
    clearTimeout(timer);
    timer = setTimeout(mark, PAUSE_MS);
  };
  const mark = () => {
    const boxes = [...board.querySelectorAll(`${SCROLLERS}, [data-scrolls]`)];
    const scrolling = boxes.map((box) => box.matches(SCROLLERS) && overflows(box));
    boxes.forEach((box, i) => {
      if (scrolling[i] === box.hasAttribute("data-scrolls")) return;
      set(box, { "data-scrolls": scrolling[i], tabindex: (scrolling[i] || isSpot(box)) && 0 });
    });
  };
  new MutationObserver(later).observe(board, {
    childList: true,
    subtree: true,
    attributeFilter: ["data-answered", "open"],
  });
  new ResizeObserver(later).observe(board);
}

/** @param {Element} box */
const overflows = (box) =>
  box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1;

/** @param {Element} box */
const isSpot = (box) => box.hasAttribute("data-spot");
