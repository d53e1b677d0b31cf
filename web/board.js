// The board: one or two panes, the toolbar, and the notices over them.

/** @import {Notice, Payload} from "./types.js" */
import { CaptionBar } from "./caption.js";
import * as autosave from "./channel/autosave.js";
import { send } from "./channel/channel.js";
import * as texts from "./channel/texts.js";
import { appRoot, button, download, html, set, svg } from "./dom.js";
import { Pane } from "./drawing/pane.js";
import { showHelp } from "./input/keys.js";
import { findNode } from "./input/prompts.js";

const READING_MS = 2500;
const ICONS = {
  Undo: "M7 4 3 8l4 4M3 8h9a4.5 4.5 0 0 1 0 9H8",
  Redo: "m13 4 4 4-4 4m4-4H8a4.5 4.5 0 0 0 0 9h4",
  "Zoom out": "M4 10h12",
  "Zoom in": "M4 10h12M10 4v12",
  Fit: "M3 7V3h4m6 0h4v4m0 6v4h-4m-6 0H3v-4",
  "Tidy layout": "M7.5 3h5v4h-5zM2 13h5v4H2zm11 0h5v4h-5zM10 7v3m-5.5 3v-3h11v3",
  Find: "M14 8.5a5.5 5.5 0 1 1-11 0 5.5 5.5 0 0 1 11 0m-1.5 4L17 17",
  Help: "M6.5 7A3.5 3.5 0 1 1 12 9.9c-1.2.8-2 1.3-2 3.1m0 3.4v.2",
};

export class Board {
  /** @type {Pane[]} */
  panes = [];
  /** The pane that the toolbar and the keys act on. */
  active = new Pane(this);
  framing = "";
  dismissed = "";
  downloaded = "";
  #readBy = 0;
  #noticeTimer = 0;
  notice = html("div", { class: "bb-notice", role: "alert", hidden: "" });
  warning = html(
    "div",
    { class: "bb-notice", role: "alert", "data-tone": "error", hidden: "" },
    html("span", {}, "This browser cannot store your work, so a reload would lose it."),
    button("Download the file", () => download("network.json", autosave.currentFile())),
  );
  tools = {
    Undo: tool("Undo", () => send({ op: "undo" })),
    Redo: tool("Redo", () => send({ op: "redo" })),
    out: tool("Zoom out", () => this.active.viewport.zoomBy(0.8)),
    in: tool("Zoom in", () => this.active.viewport.zoomBy(1.25)),
    fit: tool("Fit", () => this.panes.forEach((pane) => pane.fit())),
    tidy: tool("Tidy layout", () => send({ op: "tidy" })),
    find: tool("Find", () => findNode(this.active)),
    help: tool("Help", showHelp),
  };
  unfocus = button("Show the whole network", () => send({ op: "focus" }), { hidden: "" });
  caption = new CaptionBar();
  stage = html("div", { class: "bb-stage" });
  element = html(
    "div",
    { class: "bb-board" },
    this.stage,
    html(
      "div",
      { class: "bb-toolbar", role: "toolbar" },
      this.unfocus,
      ...Object.values(this.tools),
    ),
    html("div", { class: "bb-notices" }, this.warning, this.notice),
  );

  constructor() {
    this.panes = [this.active];
    this.stage.append(this.active.element);
    autosave.onResult((failed) => (this.warning.hidden = !failed));
  }

  /** @param {Payload} payload */
  show(payload) {
    if (!this.element.isConnected) appRoot().append(this.element, this.caption.element);
    // Popovers lie outside the app's root, and need to know the theme too.
    document.body.style.colorScheme = getComputedStyle(appRoot()).colorScheme;
    this.caption.show(payload.caption);
    set(document.documentElement, { "data-bb-wide": payload.wide, "data-bb-page": payload.page });
    set(this.element, { "data-answered": payload.acknowledged });
    this.#setPaneCount(payload.panes.length);
    const framing = `${payload.framing}/${payload.focus}`;
    payload.panes.forEach((drawing, i) =>
      this.panes[i].show(drawing, framing !== this.framing, payload.focus === null),
    );
    this.framing = framing;
    this.tools.Undo.disabled = !payload.undo;
    this.tools.Redo.disabled = !payload.redo;
    this.unfocus.hidden = payload.focus === null;
    this.#updateNotice(payload.notice?.id === this.dismissed ? null : payload.notice);
    if (payload.download && payload.download[0] !== this.downloaded) {
      const [id, filename, digest] = payload.download;
      this.downloaded = id;
      download(filename, texts.text(digest));
    }
  }

  /** @param {number} count */
  #setPaneCount(count) {
    while (this.panes.length > count) this.panes.pop()?.element.remove();
    while (this.panes.length < count) {
      const pane = new Pane(this);
      this.panes.push(pane);
      this.stage.append(pane.element);
    }
    if (!this.panes.includes(this.active)) this.active = this.panes[0];
  }

  /** A refusal stays long enough to be read, even if the next gesture follows at once. @param {Notice | null} notice */
  #updateNotice(notice) {
    clearTimeout(this.#noticeTimer);
    const left = notice ? 0 : this.#readBy - performance.now();
    if (left > 0) this.#noticeTimer = setTimeout(() => this.#showNotice(null), left);
    else this.#showNotice(notice);
  }

  /** @param {Notice | null} notice */
  #showNotice(notice) {
    if (this.notice.dataset.id === notice?.id) return;
    this.#readBy = notice?.tone === "error" ? performance.now() + READING_MS : 0;
    set(this.notice, { "data-id": notice?.id, "data-tone": notice?.tone, hidden: !notice });
    for (const pane of this.panes) pane.light(pane === this.active ? notice : null, "fault");
    if (!notice) return this.notice.replaceChildren();
    const dismiss = () => {
      this.dismissed = notice.id;
      this.#showNotice(null);
    };
    const close = button("×", dismiss, { "aria-label": "Dismiss" });
    this.notice.replaceChildren(html("span", {}, notice.text), close);
  }
}

/** @param {keyof typeof ICONS} name @param {() => void} action */
function tool(name, action) {
  const element = button("", action, { "aria-label": name, title: name });
  element.append(svg("svg", { viewBox: "0 0 20 20" }, svg("path", { d: ICONS[name] })));
  return element;
}
