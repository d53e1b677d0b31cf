// Figures of the canvas as SVG and PNG. TikZ is written by the server, which knows LaTeX.

/** @import {Board} from "../board.js" */
/** @import {Figure, Shape} from "./shapes.js" */
import { download, html, svg } from "../dom.js";
import { figureOf } from "./shapes.js";

const [PNG_SCALE, PNG_PIXELS, PNG_SIDE] = [3, 40e6, 16_000];

/** @param {Board} board @param {string} format */
export async function exportFigure({ panes, channel }, format) {
  // Figures end up on paper, so they take the light theme's colours.
  for (const pane of panes) pane.element.style.colorScheme = "light";
  const figure = figureOf(panes);
  for (const pane of panes) pane.element.style.colorScheme = "";
  const name = `${panes[0].drawing?.title || "network"}.${format}`;
  if (format === "tikz") channel.send({ op: "tikz", figure });
  else download(name, format === "svg" ? await asSvg(figure) : await asPng(figure));
}

/** @param {Shape} shape */
function element({ kind, x, y, geometry, text, fill, stroke, width, dashed, bold, struck }) {
  const attributes = {
    ...geometry,
    transform: `translate(${x.toFixed(1)} ${y.toFixed(1)})`,
    fill: fill ? `#${fill[0]}` : "none",
    "fill-opacity": fill && fill[1] < 1 && fill[1],
    stroke: stroke && `#${stroke[0]}`,
    "stroke-opacity": stroke && stroke[1] < 1 && stroke[1],
    "stroke-width": stroke && width,
    "stroke-dasharray": dashed && "7 5",
    "font-weight": bold && 600,
    "text-decoration": struck && "line-through",
    dy: kind === "text" && "0.33em",
  };
  return svg(kind, attributes, text);
}

/** The app's own font as a rule that a lone SVG file can carry, so that text keeps its width. */
async function fontRule() {
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const face = rules.find((rule) => /^@font-face.*Source Sans.*style: normal/s.test(rule.cssText));
  const [, address] = face?.cssText.match(/url\("(.+?)"\)/) ?? [];
  if (!address) return "";
  const response = await fetch(new URL(address, face?.parentStyleSheet?.href ?? location.href));
  const bytes = new Uint8Array(await response.arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `@font-face{font-family:"Source Sans";font-weight:100 900;src:url(data:font/woff2;base64,${data})}`;
}

/** @param {Figure} figure */
async function asSvg({ width, height, shapes }) {
  const font = '"Source Sans", "Source Sans 3", sans-serif';
  const root = svg("svg", {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    "font-family": font,
  });
  for (const shape of shapes) root.append(element(shape), "\n");
  root.append(svg("style", {}, "text{white-space:pre}", await fontRule().catch(() => "")));
  return new XMLSerializer().serializeToString(root);
}

/** @param {Figure} figure @returns {Promise<Blob>} */
async function asPng(figure) {
  const { width, height } = figure;
  const scale = Math.min(
    PNG_SCALE,
    Math.sqrt(PNG_PIXELS / (width * height)),
    PNG_SIDE / Math.max(width, height),
  );
  const src = URL.createObjectURL(new Blob([await asSvg(figure)], { type: "image/svg+xml" }));
  const image = html("img", { src });
  await image.decode();
  const canvas = new OffscreenCanvas(Math.floor(width * scale), Math.floor(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, width * scale, height * scale);
  URL.revokeObjectURL(src);
  return canvas.convertToBlob();
}
