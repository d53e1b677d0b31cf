// Draws a Chart of board/view/charts.py with Plotly, in the board's colours, as large as its slot.

/** @import {Board} from "../board.js" */
/** @typedef {{traces: object[], layout: Record<string, any>, still: boolean}} Chart */
import { afterPaint, colour } from "../dom.js";

/** Plotly's measures in pixels: of text, markers, lines and margins. They grow in presenter mode. */
const LENGTHS = new Set(["size", "width", "thickness", "standoff", "l", "r", "t", "b"]);

export class ChartView {
  /** @type {Chart | null} */
  #chart = null;
  #drawn = "";
  #width = 0;
  /** @type {any} */
  #plotly = null;
  #loaded;
  /** Settles once the latest chart is drawn. @type {Promise<unknown> | undefined} */
  ready;
  #due = false;
  #resizing = new ResizeObserver(() => this.#drawSoon());

  /** @param {HTMLElement} slot @param {Board} board */
  constructor(slot, board) {
    this.slot = slot;
    this.#loaded = board.host.plotly?.().then((plotly) => (this.#plotly = plotly));
    this.#resizing.observe(slot);
  }

  /** @param {Chart} chart */
  show(chart) {
    const same = JSON.stringify(chart) === JSON.stringify(this.#chart);
    this.#chart = chart;
    // The theme or the zoom may have changed, but nobody need wait to hear that they have not.
    if (same) afterPaint().then(() => this.#draw());
    else this.#drawSoon();
  }

  /** Plotly takes a frame or two. New words do not wait for it, unless they would sit by a gap. */
  #drawSoon() {
    if (this.#due) return;
    this.#due = true;
    const turn = this.#drawn ? afterPaint() : new Promise((resolve) => setTimeout(resolve));
    this.ready = Promise.all([this.#loaded, turn]).then(() => {
      this.#due = false;
      return this.#draw();
    });
  }

  close() {
    this.#resizing.disconnect();
    this.#plotly?.purge(this.slot);
  }

  #draw() {
    const { slot } = this;
    if (!this.#plotly || !this.#chart || !slot.clientWidth) return;
    const size = { width: slot.clientWidth, height: slot.clientHeight };
    const zoom = Number(getComputedStyle(slot).getPropertyValue("--bb-chart-zoom")) || 1;
    const wanted = JSON.stringify([this.#chart, theme(slot), size, zoom]);
    if (wanted === this.#drawn) return;
    this.#drawn = wanted;
    // Plotly writes into what it is given.
    const [{ traces, layout, still }, template] = JSON.parse(wanted, (key, value) =>
      typeof value === "number" && LENGTHS.has(key) ? zoom * value : value,
    );
    const config = { displayModeBar: false, staticPlot: still };
    // After a change of width, `react` would leave the legend where its old rows put it.
    const plot = size.width === this.#width ? "react" : "newPlot";
    this.#width = size.width;
    return this.#plotly[plot](slot, traces, { ...layout, ...size, template }, config);
  }
}

/** @param {HTMLElement} slot */
function theme(slot) {
  const [ink, quiet, rule, card] = ["ink", "quiet", "rule", "card"].map((name) =>
    colour(slot, `--bb-${name}`),
  );
  const axis = {
    automargin: true,
    fixedrange: true,
    gridcolor: rule,
    linecolor: rule,
    zerolinecolor: rule,
    tickfont: { size: 14 },
    title: { font: { size: 14 }, standoff: 8 },
  };
  return {
    data: { scatter: [{ error_x: { color: ink } }] },
    layout: {
      font: { family: getComputedStyle(slot).fontFamily, size: 14, color: quiet },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      // By default Plotly would sooner cut the ticks' labels than shrink the plot below 64 pixels.
      minreducedheight: 24,
      margin: { l: 8, r: 8, t: 8, b: 8 },
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", font: { size: 14, color: ink } },
      hoverlabel: { bgcolor: card, bordercolor: rule, font: { color: ink } },
      xaxis: { ...axis, showgrid: false, zeroline: false },
      yaxis: axis,
    },
  };
}
