// Draws a Diagram of board/view/diagrams.py with streamlit-agraph. Its page runs in a frame, and is
// spoken to as Streamlit speaks to any component.

/** @import {Board} from "../board.js" */
/** @import {Diagram} from "../types.js" */
import { html, set } from "../dom.js";

// The frame cannot see the theme, so its colours read on both.
const [INK, GREY, PAPER] = ["#182230", "#8591a3", "#ffffff"];
const THEME = { backgroundColor: "transparent" };
const FONT = { color: INK, size: 20, face: "sans-serif" };

/** @param {() => Promise<string>} address Of streamlit-agraph's page. @param {Record<string, string>} colours By tone. */
export function diagramView(address, colours) {
  /** The page is slow to load, so its frame waits for the next diagram. @type {HTMLIFrameElement | undefined} */
  let spare;
  return class {
    /** Settles once the diagram is laid out. @type {Promise<unknown> | undefined} */
    ready;
    /** @type {Diagram | null} */
    #diagram = null;
    /** What the page was last sent. Null until it listens. @type {string | null} */
    #drawn = null;
    #listening = new AbortController();
    #resizing = new ResizeObserver(() => this.#draw());
    #frame = spare ?? html("iframe");

    /** @param {HTMLElement} slot @param {Board} board */
    constructor(slot, board) {
      this.slot = slot;
      this.board = board;
      spare = undefined;
      if (moved(this.#frame, slot)) this.#frame.hidden = false;
      addEventListener("message", (event) => this.#hear(event), { signal: this.#listening.signal });
      this.#resizing.observe(slot);
      this.#start();
    }

    /** @param {Diagram} diagram */
    show(diagram) {
      // The page brings only its first graph into view.
      const rearranged = this.#diagram && places(this.#diagram) !== places(diagram);
      this.#diagram = diagram;
      if (rearranged && this.#drawn) this.#start();
      else this.#draw();
    }

    close() {
      this.#listening.abort();
      this.#resizing.disconnect();
      if (!spare && moved(this.#frame, this.board.element))
        spare = set(this.#frame, { hidden: "" });
    }

    #start() {
      this.#drawn = null;
      this.ready = (restarted(this.#frame) ? Promise.resolve() : this.#load()).then(() =>
        laidOut(this.#frame),
      );
    }

    async #load() {
      this.#frame.remove();
      this.#frame = html("iframe", { title: "streamlit_agraph.agraph", src: await address() });
      await new Promise((onload) => this.slot.append(Object.assign(this.#frame, { onload })));
    }

    /** @param {MessageEvent} event */
    #hear({ source, data }) {
      if (source !== this.#frame.contentWindow) return;
      if (data.type === "streamlit:componentReady") {
        this.#drawn = "";
        this.#draw();
      } else if (data.type === "streamlit:setComponentValue" && this.#diagram?.click) {
        this.board.channel.send({ ...this.#diagram.click, node: data.value });
      }
    }

    #draw() {
      if (!this.#diagram || this.#drawn === null) return;
      const data = JSON.stringify(graph(this.#diagram, colours));
      const config = JSON.stringify(options(this.#diagram, this.slot.clientHeight));
      if (data + config === this.#drawn) return;
      this.#drawn = data + config;
      const message = { type: "streamlit:render", args: { data, config }, dfs: [], theme: THEME };
      this.#frame.contentWindow?.postMessage(message, origin);
    }
  };
}

/** Move a frame without reloading it, if the browser can. @param {Element} frame @param {Element} parent */
function moved(frame, parent) {
  const move = frame.isConnected && parent.isConnected && Reflect.get(parent, "moveBefore");
  if (move) move.call(parent, frame, null);
  return !!move;
}

/** Have React start a loaded page afresh, if it can be reached. @param {HTMLIFrameElement} frame */
function restarted(frame) {
  /** @type {any} */
  const container = frame.contentDocument?.getElementById("root");
  const root = container?._reactRootContainer;
  const page = root?._internalRoot?.current.memoizedState?.element;
  if (page) for (const content of [null, page]) root.render(content);
  return !!page;
}

/** Settles once the page has a canvas, which it paints in the next frame. @param {HTMLIFrameElement} frame */
function laidOut({ contentDocument: page }) {
  return new Promise((resolve) => {
    if (!page || page.querySelector("canvas")) return resolve(null);
    new MutationObserver((_, watcher) => {
      if (page.querySelector("canvas")) resolve(watcher.disconnect());
    }).observe(page, { childList: true, subtree: true });
  });
}

/** @param {Diagram} diagram */
function places({ vertices, positions }) {
  return JSON.stringify(
    Object.keys(vertices)
      .sort()
      .map((id) => [id, positions?.[id]]),
  );
}

/** @param {Diagram} diagram @param {Record<string, string>} colours */
function graph({ vertices, links, positions, boxes }, colours) {
  const nodes = Object.entries(vertices).map(([id, { label, tone, faded }]) => {
    const border = tone ? colours[tone] : GREY;
    const fill = { border, background: tone ? tint(border) : PAPER };
    const [x, y] = positions?.[id] ?? [];
    return {
      ...{ id, label, x, y, shape: boxes ? "box" : "ellipse" },
      color: { ...fill, highlight: fill },
      borderWidth: tone ? 3 : 1.5,
      shapeProperties: { borderDashes: faded && [4, 4] },
      font: { ...FONT, color: faded ? GREY : INK },
      // Without this, a double click opens the name as a web address.
      div: { innerHTML: "" },
    };
  });
  const edges = links.map(({ ends: [from, to], tone, dashed, faded, label }) => {
    const color = tone ? colours[tone] : GREY;
    return {
      ...{ from, to, label, width: tone ? 4 : 2, dashes: dashed && [8, 8] },
      color: { color, highlight: color, opacity: faded ? 0.3 : 1 },
      // Added links bend, so that those along one row of nodes stay apart.
      smooth: dashed && { type: "curvedCW", roundness: 0.2 },
      font: { ...FONT, size: 16, background: PAPER, strokeWidth: 0 },
    };
  });
  return { nodes, edges };
}

/** @param {Diagram} diagram @param {number} height */
function options({ vertices, positions }, height) {
  return {
    height: `${height}px`,
    width: "100%",
    physics: { enabled: !positions, barnesHut: { springLength: 120, avoidOverlap: 0.4 } },
    layout: { randomSeed: 1 },
    edges: { arrows: { to: false } },
    interaction: { zoomView: Object.keys(vertices).length > 12, tooltipDelay: 1e9 },
  };
}

/** @param {string} colour As #rrggbb. */
function tint(colour) {
  const channels = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return `rgb(${channels.map((channel) => Math.round(255 - 0.22 * (255 - channel)))})`;
}
