// The link, lesson or example that the address names. Entering an address opens it every time; a
// reload, Back or Forward keeps the work.

import { tab } from "./tab.js";

const KEYS = ["scene", "lesson", "example"];

/** Take what the address names out of it. */
export function takeAddress() {
  const given = new URLSearchParams(`${location.search}&${location.hash.slice(1)}`);
  const named = [...given].filter(([key]) => KEYS.includes(key));
  if (named.length) {
    const rest = new URL(location.pathname + location.search, location.href);
    for (const key of KEYS) rest.searchParams.delete(key);
    history.replaceState(history.state, "", rest);
  }
  return Object.fromEntries(named);
}

/** What this load of the page is to open. It is remembered until `addressOpened`. */
export function addressToOpen() {
  const named = new URLSearchParams(takeAddress()).toString();
  const [load] = performance.getEntriesByType("navigation");
  const entered = load instanceof PerformanceNavigationTiming && load.type === "navigate";
  const unopened = entered || (named && named !== tab("address")) ? named : (tab("unopened") ?? "");
  tab("unopened", unopened);
  return Object.fromEntries(new URLSearchParams(unopened));
}

export function addressOpened() {
  const opened = tab("unopened");
  if (opened) tab("address", opened);
  tab("unopened", "");
}
