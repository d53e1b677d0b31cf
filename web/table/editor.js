// The data editor of the Build page. Cells are text; Python parses them and sends the table back.

/** @import {Board} from "../board.js" */
import { randomId } from "../channel/tab.js";
import { button, html, nameOf, set, setText } from "../dom.js";
import { Block, placeOf } from "./block.js";
import { Field } from "./field.js";
import { Header, Line } from "./lines.js";

/**
 * @typedef {object} Row
 * @property {string[]} labels
 * @property {string[]} short The labels, without the words that long ones share.
 * @property {string[]} full
 * @property {string[]} shown
 * @property {number[]} shades
 * @property {string} [problem]
 * @property {"normalise" | "revert"} [fix]
 *
 * @typedef {object} Table
 * @property {string} node
 * @property {number} place The node's position in the network, which a renaming keeps.
 * @property {string} title
 * @property {import("../types.js").Traits} traits
 * @property {string[]} states
 * @property {string[]} headings The states, shortened likewise.
 * @property {string[]} parents
 * @property {string[]} short The parents, shortened likewise.
 * @property {number[]} shares Each parent's part of the room for labels.
 * @property {Row[]} rows
 * @property {number} first
 * @property {number} total
 * @property {number} page
 * @property {number[]} drafts
 * @property {number} [width] The characters in the longest number shown.
 */

const REPEATS = { "data-repeats": true };

export class TableEditor {
  /** @type {Grid | null} */
  #grid = null;
  /** The cell that gets the cursor once the page has turned. */
  wanted = "";

  /** @param {HTMLElement} slot @param {Board} board */
  constructor(slot, board) {
    this.slot = slot;
    this.channel = board.channel;
    this.board = board;
  }

  /** @param {Table} table @param {number} acknowledged */
  show(table, acknowledged) {
    const { place, traits, states, parents, first, total } = table;
    const layout = JSON.stringify([place, traits, states.length, parents.length, first, total]);
    // The column that was added here stays, with the cursor, until the server has it too.
    if (acknowledged < (this.#grid?.grown ?? 0)) return;
    if (this.#grid?.layout === layout && !this.#grid.grown)
      return this.#grid.show(table, acknowledged);
    const focused = this.slot.querySelector(":focus");
    const name = focused && nameOf(focused);
    const old = this.#grid;
    const typing = old?.fields().find((field) => field.input === focused);
    const typed = typing?.typed();
    this.#grid = new Grid(this, table, layout);
    const { row, column, outcome } = (old?.table.place === place && typing?.input.dataset) || {};
    const heading = old?.grown ? this.#grid.header.states[Number(outcome)]?.name.input : undefined;
    if (heading) typing?.reset(); // Half of a name is not sent.
    if (focused instanceof HTMLElement) focused.blur();
    this.slot.replaceChildren(this.#grid.element);
    this.#grid.show(table, acknowledged);
    const controls = [
      ...this.slot.querySelectorAll("input"),
      ...this.slot.querySelectorAll("button"),
    ];
    // A new name or parent changes what a cell is called.
    const successor =
      heading ??
      controls.find((one) => (this.wanted ? one.matches(this.wanted) : nameOf(one) === name)) ??
      controls.find(({ dataset }) => row && dataset.row === row && dataset.column === column);
    if (focused) successor?.focus();
    if (typed && old?.table.place === place && !this.wanted) {
      this.#grid
        .fields()
        .find((field) => field.input === successor)
        ?.resume(typed);
    }
    this.wanted = "";
  }
}

class Grid {
  /** The number of the last operation that added a state from here. */
  grown = 0;
  /** The cell that last had the keyboard. @type {{row: number, column: number} | null} */
  #cursor = null;
  /** @type {number | null} */
  #tabbedFrom = null;
  #status = html("p", { class: "bb-table-status" });
  /** @type {import("./lines.js").Send} */
  #send = (op, details) => this.editor.channel.send({ op, node: this.table.node, ...details });

  /** @param {TableEditor} editor @param {Table} table @param {string} layout */
  constructor(editor, table, layout) {
    this.editor = editor;
    this.table = table;
    this.layout = layout;
    this.name = new Field((name) => this.#send("rename", { name }));
    this.header = new Header(table, this.#send);
    this.lines = table.rows.map((row, i) => new Line(row, table.first + i, this.#send));
    /** @param {string} how */
    const mend = (how) => () => this.#send("mend", { how });
    this.fixes = [
      button("Normalise", mend("normalise"), { title: "Scale the marked rows to sum to 1" }),
      button("Complement", () => this.#complement(), {
        title: "Give what is left of 1 to the current cell",
      }),
    ];
    const fills = [button("Uniform", mend("uniform")), button("Random", mend("random"), REPEATS)];
    const { clipboard } = editor.board;
    const tools = [
      ...(table.traits.random ? fills : []),
      button("Copy", () => clipboard.copy({ op: "copy_table", node: this.table.node }), {
        title: "Copy the table, with its headings",
      }),
      button("Paste", () => clipboard.paste(this.#pasting({ row: 0, column: 0 })), {
        title: "Paste a table, from its first cell on",
      }),
    ];
    this.mending = html("div", { class: "bb-row" }, ...this.fixes);
    const body = html("tbody", {}, ...this.lines.flatMap((line) => [line.element, line.warning]));
    this.block = new Block(body, this.lines, table.first);
    this.#listen(body);
    const adder = button(
      table.traits.chosen ? "Add an action" : "Add a state",
      () => this.#addState(),
      REPEATS,
    );
    const name = set(this.name.input, { "aria-label": "Name" });
    this.element = html(
      "div",
      { class: "bb-editor" },
      html("div", { class: "bb-editor-top" }, name, table.traits.discrete ? adder : ""),
      html(
        "div",
        { class: "bb-editor-grid" },
        html("table", {}, html("thead", {}, this.header.element), body),
      ),
      table.total > table.page ? this.#pager() : "",
      this.#status,
      table.traits.random ? this.mending : "",
      table.total ? html("div", { class: "bb-row" }, ...tools) : "",
    );
  }

  /** @param {Table} table @param {number} acknowledged */
  show(table, acknowledged) {
    this.table = table;
    const [given, columns] = [
      table.parents.length,
      table.traits.discrete ? table.states.length : 1,
    ];
    const letters = table.states.reduce((most, state) => Math.max(most, state.length), 0);
    const sizes = Object.entries({ digits: table.width ?? 0, given, columns, letters });
    set(this.element, { style: sizes.map(([key, size]) => `--${key}:${size}`).join(";") });
    this.name.show(table.title, table.title, acknowledged);
    this.header.show(table, acknowledged);
    this.lines.forEach((line, i) => line.show(table, table.rows[i], acknowledged));
    const [count, first] = [table.drafts.length, table.drafts[0] + 1];
    if (!count && this.mending.contains(document.activeElement))
      this.mending.nextElementSibling?.querySelector("button")?.focus();
    this.mending.hidden = !count;
    const which =
      count === 1
        ? `Row ${first} is`
        : `${count.toLocaleString("en")} rows, from row ${first}, are`;
    setText(
      this.#status,
      count ? `${which} not valid yet; the last valid numbers stay in force.` : "",
    );
  }

  fields() {
    const states = this.header.states.map((state) => state.name);
    return [
      this.name,
      ...states,
      ...this.header.coming,
      ...this.lines.flatMap((line) => line.cells),
    ];
  }

  /** The field for its name opens at once, so that no key is lost while the answer travels. */
  #addState() {
    const alias = `\n${randomId()}`; // No real name holds a line break.
    this.grown = this.#send("add_state", { alias });
    this.header.grow((name, index) => this.#send("rename_state", { index, name, state: alias }));
  }

  /** @param {HTMLElement} body */
  #listen(body) {
    body.addEventListener("focusin", (event) => (this.#cursor = placeOf(event) ?? this.#cursor));
    body.addEventListener("pointerdown", () => (this.#tabbedFrom = null));
    body.addEventListener("keydown", (event) => this.#step(event));
    body.addEventListener("paste", (event) => this.#paste(event));
    body.addEventListener("copy", (event) => {
      if (!this.block.several) return;
      event.preventDefault();
      event.clipboardData?.setData("text/plain", this.block.text());
      this.editor.board.clipboard.keep(this.block.text());
    });
  }

  #pager() {
    const { first, total, page, rows } = this.table;
    const turn = (/** @type {number} */ row) => this.#send("turn", { row });
    const goTo = new Field((text) => turn((parseInt(text.replace(/\D/g, "")) || 1) - 1));
    goTo.show(String(first + 1), String(first + 1), 0);
    return html(
      "div",
      { class: "bb-row bb-pager" },
      button("Previous", () => turn(first - page), { ...REPEATS, disabled: first === 0 }),
      "Rows",
      set(goTo.input, { "aria-label": "Go to row" }),
      `to ${(first + rows.length).toLocaleString("en")} of ${total.toLocaleString("en")}`,
      button("Next", () => turn(first + page), { ...REPEATS, disabled: first + page >= total }),
    );
  }

  #cell(down = 0, across = 0) {
    const at = this.#cursor;
    return at && this.lines[at.row - this.table.first + down]?.cells[at.column + across];
  }

  #complement() {
    const here = this.#cursor && this.table.drafts.includes(this.#cursor.row) ? this.#cursor : {};
    this.#send("mend", { how: "complement", ...here });
  }

  /** Enter and the arrows move between cells, as in a spreadsheet. @param {KeyboardEvent} event */
  #step(event) {
    const [at, cell] = [this.#cursor, this.#cell()];
    if (!at || !cell || event.target !== cell.input) return;
    // Enter after some Tabs goes back to the column where they began.
    const home = this.#tabbedFrom ?? at.column;
    if (event.key === "Tab") this.#tabbedFrom = event.shiftKey ? null : home;
    const { selectionStart, selectionEnd, value } = cell.input;
    const move = {
      Enter: [event.shiftKey ? -1 : 1, home - at.column],
      ArrowDown: [1, 0],
      ArrowUp: [-1, 0],
      ArrowLeft: selectionStart === 0 && [0, -1],
      ArrowRight: selectionEnd === value.length && [0, 1],
    }[event.key];
    if (!move) return;
    event.preventDefault();
    this.#tabbedFrom = null;
    const [next, row] = [this.#cell(move[0], move[1]), at.row + move[0]];
    if (next) next.input.focus();
    else if (move[0] && row >= 0 && row < this.table.total) {
      this.editor.wanted = `[data-row="${row}"][data-column="${at.column + move[1]}"]`;
      cell.input.readOnly = true;
      cell.input.blur();
      cell.input.focus();
      this.#send("turn", { row });
    }
  }

  /** @param {ClipboardEvent} event */
  #paste(event) {
    const [text, cell] = [event.clipboardData?.getData("text/plain") ?? "", this.#cell()];
    const { start } = this.block;
    if (!cell || !start || !(cell.whollySelected() || /\s/.test(text))) return;
    cell.reset();
    this.editor.board.clipboard.pasted(event, this.#pasting(start));
  }

  /** @param {{row: number, column: number}} at */
  #pasting(at) {
    const { node } = this.table;
    return (/** @type {string} */ text) => this.#send("paste", { node, ...at, text });
  }
}
