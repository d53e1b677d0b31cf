// Mounts the board outside Streamlit's element tree, so that it outlasts reruns and page switches.

/** @import {Board} from "../../../web/board.js" */
import { ComponentTransport } from "./transport.js";

const PAGE_LINKS = ["stTopNavLink", "stTopNavDropdownLink", "stSidebarNavLink"]
  .map((name) => `a[data-testid=${name}]`)
  .join();

/**
 * Addresses from hosts/streamlit/component.py, relative to the app's.
 * @typedef {Record<"libraries" | "colours", Record<string, string>> &
 *   {web: string, support: string, sharedHost: string | null}} Settings
 */

/** Returns what to call with each new state of the component. @param {Settings} settings @param {URL} base */
export async function start(settings, base) {
  const at = (/** @type {string} */ path) => new URL(path, base).href;
  /** @type {typeof import("../../../web/mount.js")} */
  const { mount, isEmbed, libraries, loadStyles } = await import(at(settings.web));
  const allSheets = new URL("styles.css", at(settings.web));
  await Promise.all([new URL("streamlit.css", import.meta.url), allSheets].map(loadStyles));
  const element = document.createElement("div");
  const transport = new ComponentTransport();
  const board = await mount(element, transport, {
    sheet: () => allSheets,
    wholePage: true,
    navigates: true,
    embed: isEmbed(),
    address: () => reachable(settings.sharedHost, base),
    ...(await libraries(
      (name) => settings.libraries[name] && at(settings.libraries[name]),
      settings.colours,
    )),
  });
  goAheadOfStreamlit(board, transport);
  closePageMenuOnChoice();
  fitBarTo(element);
  /** @param {{data: Uint8Array, setStateValue: (name: string, value: unknown) => void}} component */
  return ({ data, setStateValue }) => {
    // Streamlit's root carries the theme.
    if (!element.isConnected) document.querySelector(".stApp")?.append(element);
    transport.receive(JSON.parse(new TextDecoder().decode(data)), setStateValue);
  };
}

/**
 * Say on the page's root how much of Streamlit's bar the board wants. A :has() that asked the board
 * would restyle the bar at every answer.
 * @param {HTMLElement} board
 */
function fitBarTo(board) {
  const fit = () => {
    const bar = board.matches("[data-bb-held]") ? "empty" : "whole";
    const alone = board.matches("[data-bb-presenting], [data-bb-embed]");
    document.documentElement.dataset.bbBar = alone ? "none" : bar;
  };
  const attributeFilter = ["data-bb-held", "data-bb-presenting"];
  new MutationObserver(fit).observe(board, { attributeFilter });
  fit();
}

/** The board works out a page while Streamlit switches to it. @param {Board} board @param {ComponentTransport} transport */
function goAheadOfStreamlit(board, transport) {
  /** @param {MouseEvent} event */
  const go = ({ target }) => {
    const link = target instanceof Element && target.closest(PAGE_LINKS);
    if (!(link instanceof HTMLAnchorElement) || link.ariaCurrent) return;
    transport.switching();
    // The first page lives at the root.
    const pages = board.shown?.pages.map(([id]) => id) ?? [];
    const page = pages.find((id) => link.pathname.endsWith(`/${id}`)) ?? pages[0];
    if (page) board.channel.send({ op: "go", page });
  };
  addEventListener("click", go, { capture: true });
}

/** On a narrow screen the pages are in a drawer, which Streamlit leaves open over the board. */
function closePageMenuOnChoice() {
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("[data-testid=stSidebarNavLink]"))) return;
    const close = document.querySelector("[data-testid=stSidebarCollapseButton] button");
    if (close instanceof HTMLElement) close.click();
  });
}

/** A link that says localhost opens nothing on a student's computer. @param {string | null} sharedHost @param {URL} base */
function reachable(sharedHost, base) {
  const address = new URL(location.pathname, location.href);
  // Streamlit drops the slash after a proxy's prefix, and the page needs it.
  if (`${address.pathname}/` === base.pathname) address.pathname = base.pathname;
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(address.hostname);
  if (sharedHost && local) address.hostname = sharedHost;
  return address.href;
}
