// Two ways round waits in Streamlit's front end, each worth about a frame. Nothing depends on them.

/** @import {Payload} from "../../../web/types.js" */

const END = ',"end":true}';
const LARGEST = 2_000_000;

/**
 * Streamlit sends a new value from a timer, and after a click the browser runs no timer before the
 * next frame. For the length of `change`, a timer without a delay fires as soon as the click is handled.
 * @param {() => void} change
 */
export function withoutDelay(change) {
  const original = window.setTimeout;
  /** @param {() => void} callback @param {number} [delay] */
  const eager = (callback, delay) => (delay ? original(callback, delay) : queueMicrotask(callback));
  Object.assign(window, { setTimeout: eager });
  try {
    change();
  } finally {
    window.setTimeout = original;
  }
}

/**
 * Streamlit holds each delta for 10 ms and renders the whole panel before a component hears of it.
 * This reads the payload off the socket as it arrives. It still comes the usual way afterwards.
 * @param {(payload: Payload) => void} preview
 */
export function listenForPreviews(preview) {
  /** @param {MessageEvent} event */
  function read({ data }) {
    if (!(data instanceof ArrayBuffer) || data.byteLength > LARGEST) return;
    const text = new TextDecoder().decode(data);
    const [start, end] = [text.indexOf('{"client":"'), text.lastIndexOf(END)];
    if (start >= 0 && end > start) preview(JSON.parse(text.slice(start, end + END.length)));
  }

  // Sending is the only moment at which the socket can be reached.
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (/** @type {string | ArrayBufferLike} */ data) {
    this.addEventListener("message", read);
    send.call(this, data);
  };
}
