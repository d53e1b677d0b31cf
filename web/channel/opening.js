// While stored work is slow to open, the page says so and offers a way past it. So no document,
// whatever it does to the server, can keep a browser out of the app.

import { appRoot, button, html } from "../dom.js";
import { tab } from "./tab.js";

const PATIENCE_MS = 2000;

let timer = 0;
const notice = html(
  "div",
  { class: "bb-notice bb-opening", role: "status" },
  html(
    "span",
    {},
    "Opening your work… If you start without it, it stays under Open → Recent work.",
  ),
  button("Start without it", () => {
    tab("afresh", "yes");
    location.reload();
  }),
);

/** Begin the wait, and say whether the user has asked to start without the stored work. */
export function beginOpening() {
  clearTimeout(timer);
  const afresh = tab("afresh") === "yes";
  if (!afresh) timer = setTimeout(() => appRoot().append(notice), PATIENCE_MS);
  return afresh;
}

export function endOpening() {
  clearTimeout(timer);
  notice.remove();
  tab("afresh", "no");
}
