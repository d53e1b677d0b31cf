// A picture is a payload that can be drawn alone: it holds its own texts, and nothing to store.
// The static site shows one until Python has started.

/** @import {Payload} from "../types.js" */
/** @import {Texts} from "./texts.js" */
/** @typedef {Omit<Payload, "saves" | "trail">} Picture */
import { bytesOf } from "../dom.js";

const MAX_UNPACKED = 4 * 2 ** 20;

/** @param {Payload} payload @param {Texts} held @returns {Picture} */
export function pictureOf(payload, held) {
  const drawn = payload.panes.flatMap((pane) => [pane.graph, pane.positions]);
  const texts = Object.fromEntries(drawn.map((digest) => [digest, held.text(digest)]));
  const unstored = { client: undefined, saves: undefined, trail: undefined, framing: "" };
  return { ...payload, ...unstored, texts, menu: [], notice: null, download: null };
}

/** @param {Picture} picture @returns {Payload} */
export function payloadOf(picture) {
  const save = { document: "", edited: false, title: "", size: 0, lesson: null, parts: {} };
  const trail = { past: [], future: [], renamings: { count: 0 } };
  return { ...picture, saves: [save], trail, acknowledged: 0, working: false, download: null };
}

/** The picture as text for an address. @param {Payload} payload @param {Texts} held */
export async function packPicture(payload, held) {
  const json = new Blob([JSON.stringify({ ...pictureOf(payload, held), header: "", pages: [] })]);
  const packed = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const code = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return code.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** The JSON in a part of an address: deflated, in URL-safe base 64. @param {string} code */
export async function inflated(code) {
  const packed = new Blob([bytesOf(code.replaceAll("-", "+").replaceAll("_", "/"))]);
  let room = MAX_UNPACKED;
  const bounded = new TransformStream({
    transform(chunk, onward) {
      if ((room -= chunk.length) < 0) throw new RangeError("The address holds too much.");
      onward.enqueue(chunk);
    },
  });
  const stream = packed.stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream.pipeThrough(bounded)).json();
}
