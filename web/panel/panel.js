// Shows the blocks of a View (board/view/view.py): in the panel, the header or a menu.

/** @import {Board} from "../board.js" */
/** @import {Block, SlotView} from "../types.js" */
import { nameOf, set, setText } from "../dom.js";
import { TableEditor } from "../table/editor.js";
import { ChartView } from "./chart.js";
import { morph, parsed } from "./morph.js";

export class Panel {
  /** @type {Map<string, {slot: HTMLElement, view: SlotView}>} */
  #slots = new Map();
  #markup = "";
  #revealed = "";
  /** Settles once everything that is shown has loaded what draws it. @type {Promise<unknown>} */
  ready = Promise.resolve();

  /** @param {Board} board @param {HTMLElement} element */
  constructor(board, element) {
    this.board = board;
    this.element = element;
  }

  /** @param {Block[]} blocks @param {number} acknowledged */
  show(blocks, acknowledged) {
    /** @type {Map<string, any>} */
    const filling = new Map();
    const markup = blocks.map((block) => {
      if (typeof block === "string") return block;
      if (block.type === "scrolling") return `<div class="bb-scrolling">${block.html}</div>`;
      // No tool shows another's chart or diagram while its own is being drawn.
      const key = `${this.board.shown?.tool} ${block.name ?? block.type} ${filling.size}`;
      filling.set(key, block);
      return `<div data-slot="${block.type}" data-key="${key}"></div>`;
    });
    for (const [key, { view }] of this.#slots) {
      if (!filling.has(key) && this.#slots.delete(key)) view.close?.();
    }
    if (markup.join("") !== this.#markup) {
      this.#markup = markup.join("");
      keepingFocus(this.element, () => morph(this.element, parsed(this.#markup)));
    }
    this.#reveal();
    for (const link of this.element.querySelectorAll("[data-hash]")) {
      const address = this.board.host.address?.() ?? location.origin + location.pathname;
      setText(link, `${address}#${link.getAttribute("data-hash")}`);
    }
    const views = [...filling].map(([key, block]) => {
      const { slot, view } = this.#slots.get(key) ?? this.#fill(key, block);
      set(slot, { style: block.height && `--bb-height:${block.height}px` });
      view.show(block.data ?? block, acknowledged);
      return view.ready;
    });
    this.ready = Promise.all([...views, this.#typeset()]);
  }

  /** Scroll to what has `data-reveal`, whenever its value changes. */
  #reveal() {
    const marked = [...this.element.querySelectorAll("[data-reveal]")];
    const value = marked[0]?.getAttribute("data-reveal") ?? "";
    if (value === this.#revealed) return;
    this.#revealed = value;
    for (const one of marked.reverse()) one.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} key @param {{type: string, name?: string}} block */
  #fill(key, block) {
    const kinds = { chart: ChartView, diagram: this.board.host.DiagramView, table: TableEditor };
    const View = kinds[/** @type {keyof typeof kinds} */ (block.name ?? block.type)];
    const slot = /** @type {HTMLElement} */ (this.element.querySelector(`[data-key="${key}"]`));
    /** @type {{slot: HTMLElement, view: SlotView}} */
    const filled = { slot, view: View ? new View(slot, this.board) : { show() {} } };
    this.#slots.set(key, filled);
    return filled;
  }

  async #typeset() {
    const waiting = () => this.element.querySelectorAll("[data-latex]:empty");
    if (!waiting().length) return;
    const typeset = await this.board.host.typesetter?.();
    for (const formula of waiting()) {
      const latex = formula.getAttribute("data-latex") ?? "";
      if (typeset) typeset(latex, formula);
      else formula.textContent = latex;
    }
  }
}

/** A button keeps the keyboard even if it moves. @param {HTMLElement} element @param {() => void} change */
function keepingFocus(element, change) {
  const focused = element.querySelector("button:focus");
  const before = focused && nameOf(focused);
  change();
  if (!focused || (focused.isConnected && nameOf(focused) === before)) return;
  const successor = [...element.querySelectorAll("button")].find((one) => nameOf(one) === before);
  successor?.focus({ preventScroll: true });
}
