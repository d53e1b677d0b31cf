// Whether this browser can show a board. Old browsers must be able to read this file, so it imports
// nothing and keeps to plain syntax.

/** What to say in place of the board, or "" if the browser has all that web/ needs. */
export function tooOld() {
  const styles = ["color: light-dark(red, red)", "selector(&)", "selector(:has(a))", "zoom: 2"];
  const able =
    styles.every((style) => CSS.supports(style)) &&
    "groupBy" in Map &&
    "checkVisibility" in Element.prototype;
  return able
    ? ""
    : "This browser is too old for Bayesboard, which needs Chrome or Edge 123, Firefox 126, " +
        "Safari 17.5, or a later one.";
}
