// The lines of the table editor. Each is built once and relabelled in place, so that an answer from
// the server never takes a control from under the pointer or the cursor.

/** @import {Row, Table} from "./editor.js" */
/** @typedef {(op: string, details: object) => number} Send */
import { button, html, set, setText } from "../dom.js";
import { Field } from "./field.js";

/** @param {Element} element @param {string} label */
const named = (element, label) => set(element, { "aria-label": label, title: label });

/**
 * A name that is cut short keeps its end, where long names tend to differ.
 * @param {Element} element @param {string} name @param {string} short
 */
function showName(element, name, short) {
  if (element.getAttribute("title") === name && element.textContent === short) return;
  const [, start = short, end = ""] = short.match(/^(.{9,})([ -~]{3})$/) ?? [];
  set(element, { title: name }).replaceChildren(html("span", {}, start), html("span", {}, end));
}

/** @param {number} index @param {(name: string) => number} report */
function stateField(index, report) {
  const field = new Field(report);
  set(field.input, { "data-outcome": index });
  return field;
}

/** The parents and the states, with the buttons that move and remove them. */
export class Header {
  /** The names of states that the server has yet to add. @type {Field[]} */
  coming = [];

  /** @param {Table} table @param {Send} send */
  constructor({ parents, states, traits }, send) {
    this.parents = parents.map((_, index) => ({
      left: button("‹", () => send("move_parent", { index, to: index - 1 }), { disabled: !index }),
      title: html("span"),
    }));
    this.states = states.map((_, index) => {
      /** @param {string} sign @param {number} to */
      const mover = (sign, to) =>
        button(sign, () => send("move_state", { index, to }), { disabled: !(to in states) });
      return {
        left: mover("‹", index - 1),
        remove: button("×", () => send("remove_state", { index }), { disabled: states.length < 2 }),
        right: mover("›", index + 1),
        name: stateField(index, (name) => send("rename_state", { index, name })),
      };
    });
    const given = this.parents.map(({ left, title }) =>
      html("th", { scope: "col" }, html("div", {}, left), title),
    );
    const outcomes = this.states.map(({ left, remove, right, name }) =>
      html(
        "th",
        { scope: "col", class: "bb-outcome" },
        html("div", {}, left, remove, right),
        name.input,
      ),
    );
    this.element = html(
      "tr",
      {},
      ...given,
      ...(traits.payoff ? [html("th", {}, "Utility")] : outcomes),
    );
  }

  /** Head one more column, and give it the cursor. @param {(name: string, index: number) => number} report */
  grow(report) {
    const index = this.states.length + this.coming.length;
    const field = stateField(index, (name) => report(name, index));
    this.coming.push(field);
    named(field.input, "Name of the new state");
    this.element.append(html("th", { scope: "col", class: "bb-outcome" }, field.input));
    field.input.focus();
  }

  /** @param {Table} table @param {number} acknowledged */
  show({ parents, short, states, headings, shares }, acknowledged) {
    this.parents.forEach(({ left, title }, i) => {
      named(left, `Move ${parents[i]} left`);
      showName(set(title, { style: `--share:${shares[i]}` }), parents[i], short[i]);
    });
    this.states.forEach(({ left, remove, right, name }, i) => {
      named(left, `Move ${states[i]} left`);
      named(right, `Move ${states[i]} right`);
      named(remove, `Remove ${states[i]}`);
      named(name.input, `Name of the state ${states[i]}`);
      name.show(states[i], headings[i], acknowledged);
    });
  }
}

/** One row of numbers, and under it what is wrong with them. */
export class Line {
  #how = "";
  #problem = html("span");

  /** @param {Row} data @param {number} row @param {Send} send */
  constructor({ labels, full }, row, send) {
    this.labels = labels.map(() => html("span"));
    this.cells = full.map((_, column) => {
      const cell = new Field((text) => send("type", { row, column, text }));
      set(cell.input, { "data-row": row, "data-column": column });
      return cell;
    });
    this.fix = button("", () => send("mend", { how: this.#how, row }), { tabindex: -1 });
    this.element = html(
      "tr",
      {},
      ...this.labels.map((label) => html("th", { scope: "row" }, label)),
      ...this.cells.map((cell) => html("td", {}, cell.input)),
    );
    const note = html("div", { role: "alert" }, this.#problem, this.fix);
    this.warning = html(
      "tr",
      { class: "bb-warning" },
      html("td", { colspan: labels.length + full.length }, note),
    );
  }

  /** @param {Table} table @param {Row} data @param {number} acknowledged */
  show(
    { parents, states, traits, title, shares },
    { labels, short, full, shown, shades, problem, fix },
    acknowledged,
  ) {
    this.labels.forEach((label, i) =>
      showName(set(label, { style: `--share:${shares[i]}` }), labels[i], short[i]),
    );
    const given = labels.map((state, i) => `${parents[i]} = ${state}`).join(", ");
    this.cells.forEach((cell, i) => {
      cell.show(full[i], shown[i], acknowledged);
      set(cell.input, {
        style: `--shade:${shades[i] ?? 0}`,
        "aria-invalid": Boolean(problem),
        "aria-label": `${title}${traits.discrete ? ` = ${states[i]}` : ""}${given && ` given ${given}`}`,
      });
    });
    this.#how = fix ?? "";
    this.warning.hidden = !problem;
    setText(this.#problem, problem ?? "");
    setText(this.fix, fix === "revert" ? "Put it back" : "Fix it");
  }
}
