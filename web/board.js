// The board: it lays out the canvas, the panel and the bars around them, and shows each payload.

/** @import {Host, Payload, Transport} from "./types.js" */
import { Channel } from "./channel/channel.js";
import { CaptionBar } from "./chrome/caption.js";
import { Figure } from "./chrome/embed.js";
import { Header } from "./chrome/header.js";
import { Layout } from "./chrome/layout.js";
import { Navigation } from "./chrome/navigation.js";
import { Notices } from "./chrome/notices.js";
import { POSTER, Sharing } from "./chrome/sharing.js";
import { Toolbar } from "./chrome/toolbar.js";
import { bytesOf, closest, download, html, set } from "./dom.js";
import { Pane } from "./drawing/pane.js";
import { guardDoubleClicks } from "./input/clicks.js";
import { Clipboard } from "./input/clipboard.js";
import { listenForKeys } from "./input/keys.js";
import { listenToButtons, reopenDialog } from "./panel/buttons.js";
import { listenForDrops } from "./panel/dropping.js";
import { Fields } from "./panel/fields.js";
import { Panel } from "./panel/panel.js";
import { fitPanel } from "./panel/presenter.js";

/** A network with more nodes leaves the panel less of the width. */
const LARGE = 20;

export class Board {
  /** @type {Pane[]} */
  panes = [];
  stage = html("div", { class: "bb-stage" });
  /** Closes the menu or field that floats over a pane. */
  closeFloat = () => {};
  /** @type {Payload | null} */
  shown = null;
  #pressed = false;
  /** An answer that waits for the end of a drag. @type {Payload | null} */
  #waiting = null;

  /** @param {HTMLElement} element @param {Transport} transport @param {Host} host */
  constructor(element, transport, host) {
    this.element = element;
    this.sharing = new Sharing(this, host.address ?? (() => location.origin + location.pathname));
    /** @type {Host} */
    this.host = { ...host, address: () => this.sharing.address() };
    /** Where keys are heard. @type {HTMLElement} */
    this.keyboard = host.wholePage ? document.documentElement : element;
    /** Whether anything is kept in the browser. */
    this.stores = !host.embed && !host.keeps;
    this.notices = new Notices(this);
    this.channel = new Channel(this, transport);
    this.clipboard = new Clipboard(this);
    this.header = new Header(this);
    this.navigation = host.navigates || host.embed ? null : new Navigation(this);
    this.toolbar = new Toolbar(this);
    this.caption = new CaptionBar(this);
    this.panel = new Panel(this, html("section", { class: "bb-panel", "aria-label": "Tools" }));
    this.layout = new Layout(this);
    this.fields = new Fields(this);
    this.#setPaneCount(1);
    /** The pane that the toolbar and the keys act on. */
    this.active = this.panes[0];
    element.classList.add("bb-app");
    set(element, { tabindex: -1 }).append(
      this.navigation
        ? html("div", { class: "bb-top" }, this.navigation.element, this.header.element)
        : this.header.element,
      html("div", { class: "bb-board" }, this.stage, this.toolbar.element, this.notices.element),
      this.layout.element,
      this.panel.element,
      this.caption.element,
    );
    this.figure = host.embed ? new Figure(this) : null;
    set(element, { "data-bb-embed": host.embed, "data-bb-unstored": !this.stores });
    guardDoubleClicks(element);
    listenForKeys(this);
    listenToButtons(this);
    if (!host.embed) listenForDrops(this);
    this.#holdStillWhilePressed();
    // A cell or a name that is being typed is sent as it loses the cursor, and so is not lost.
    addEventListener("beforeunload", () => {
      const typing = element.querySelector("input:focus:not([data-field])");
      if (typing instanceof HTMLElement) typing.blur();
    });
    new ResizeObserver(() => this.layout.update()).observe(element);
    new ResizeObserver(() => this.#fitPanel()).observe(this.panel.element, { box: "border-box" });
    document.fonts.addEventListener("loadingdone", () => this.#fitPanel());
  }

  /** @param {Payload} payload */
  show(payload) {
    this.#waiting = this.panes.some((pane) => pane.editor.dragging) ? payload : null;
    if (this.#waiting) return;
    const before = this.shown;
    this.shown = payload;
    this.caption.show(payload.caption);
    // No rule that ends in `*` may name the page or the tool, or a switch restyles every element.
    set(this.element, {
      "data-bb-shown": true,
      "data-bb-wide": payload.wide,
      "data-bb-large": this.channel.texts.parsed(payload.panes[0].graph).nodes.length > LARGE,
      "data-bb-page": payload.page,
      "data-bb-held": !payload.pages.length,
      "data-bb-tool": payload.tool,
      "data-answered": payload.acknowledged,
    });
    set(this.panel.element, { "data-lessons": payload.page === "lessons" });
    if (!before) this.layout.update();
    this.#setPaneCount(payload.panes.length);
    if (!this.panes.includes(this.active)) this.active = this.panes[0];
    const refit = payload.framing !== before?.framing || payload.focus !== before?.focus;
    const stepped = payload.caption.lesson?.step !== before?.caption.lesson?.step;
    payload.panes.forEach((drawing, i) => {
      const pane = this.panes[i];
      // Hidden answers go by these: a sibling selector would restyle both panes at each change.
      const second = i > 0;
      set(pane.element, {
        "data-second": second,
        "data-worked-out": second && !drawing.gestures.add_edge,
      });
      // A zoom outlasts a lesson's step, so long as the picture is the same.
      const same = pane.drawing?.positions === drawing.positions;
      const kept = stepped && same && !pane.viewport.fitted;
      pane.show(drawing, refit && !kept, payload.focus === null);
    });
    this.navigation?.show(payload);
    this.toolbar.show(payload);
    this.notices.show(payload.notice);
    if (payload.tool !== before?.tool) this.panel.element.scrollTop = 0;
    this.showBlocks();
    if (payload.download && payload.download[0] !== before?.download?.[0]) {
      const [, filename, digest] = payload.download;
      const text = this.channel.texts.text(digest);
      if (filename === POSTER) this.sharing.showCode(JSON.parse(text));
      else if (filename.endsWith(".zip")) download(filename, bytesOf(text));
      else if (filename) download(filename, text);
      else this.clipboard.take(text, payload.acknowledged);
    }
    if (!before) reopenDialog(this);
  }

  /** Show what came during a drag, which would have taken the node from under the pointer. */
  catchUp() {
    if (this.#waiting) this.show(this.#waiting);
  }

  showBlocks() {
    if (!this.shown || this.#pressed) return;
    const { panel, acknowledged, trail } = this.shown;
    this.header.show(this.shown);
    this.sharing.update();
    this.panel.show(panel, acknowledged);
    this.fields.update(acknowledged);
    this.channel.heard = trail.renamings.count;
    this.#fitPanel();
    const { ready } = this.panel;
    set(this.element, { "data-bb-drawing": true });
    Promise.all([ready, this.caption.ready]).finally(() => {
      if (ready !== this.panel.ready) return;
      this.#fitPanel();
      set(this.element, { "data-bb-drawing": false });
    });
  }

  #fitPanel() {
    this.caption.fit();
    if (this.figure) return this.figure.fit();
    if (this.layout.kind !== "wide") this.panel.element.style.removeProperty("--bb-zoom");
    else if (this.shown?.caption.presenting) fitPanel(this.panel.element, this.element);
  }

  /** An answer that came between press and release could move the button, and lose the click. */
  #holdStillWhilePressed() {
    this.element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || !closest(event, "button, summary")) return;
      this.#pressed = true;
      const listening = new AbortController();
      const release = () => {
        listening.abort();
        setTimeout(() => {
          this.#pressed = false;
          this.showBlocks();
        });
      };
      for (const type of ["pointerup", "pointercancel", "contextmenu"]) {
        addEventListener(type, release, { capture: true, signal: listening.signal });
      }
    });
  }

  /** @param {number} count */
  #setPaneCount(count) {
    while (this.panes.length > count) this.panes.pop()?.element.remove();
    while (this.panes.length < count) {
      const pane = new Pane(this);
      this.panes.push(pane);
      this.stage.append(pane.element);
    }
  }
}
