// The browser's end of the channel; ui/workspace/session.py is the other. Operations are
// numbered and sent again until they are acknowledged. A large message travels as a parcel.

/** @import {Op, Payload} from "../types.js" */
import { closest } from "../dom.js";
import { addressOpened } from "./address.js";
import * as autosave from "./autosave.js";
import { endOpening } from "./opening.js";
import { MAX_PART, Parcel } from "./parcel.js";
import { listenForPreviews } from "./shortcuts.js";
import * as texts from "./texts.js";

const RESEND_MS = 1500;
const LARGE = 50_000;
/** A slow connection, which a message is given time to cross before it is sent again. */
const CHARACTERS_A_MS = 200;

const client = autosave.randomId();
/** @type {autosave.Numbered[]} */
let pending = [];
let lastNumber = 0;
let acknowledged = 0;
let attempt = 0;
/** @type {Parcel | null} */
let parcel = null;
/** Streamlit repeats the last message with every rerun, so a small one must follow a large one. */
let sentLength = 0;
/** The length of the texts received since the server last heard what is held here. */
let unreported = 0;
let timer = 0;
/** @type {((message: object) => void) | null} */
let transmit = null;
/** @type {object | null} */
let greeting = null;
let greeted = false;
let preparing = false;
let opened = false;
// A message names the page that it was sent from, and one that lands during a page switch breaks
// Streamlit's element tree. So only one travels at a time, and none while the user is navigating.
let awaited = 0;
let page = "";
let leaving = false;

addEventListener("popstate", holdDuringSwitch, { capture: true });
addEventListener(
  "click",
  (event) => {
    const link = closest(event, "a[data-testid=stTopNavLink], a[data-testid=stTopNavDropdownLink]");
    if (link && !link.ariaCurrent) holdDuringSwitch();
  },
  { capture: true },
);

// Back or Forward while an answer is arriving can still empty the page. The autosave has the work.
addEventListener("error", (event) => event.message.includes("Bad delta path") && location.reload());

function holdDuringSwitch() {
  leaving = true;
  clearTimeout(timer);
  timer = setTimeout(flush, RESEND_MS);
}

/** Queue an operation, and return its number. @param {Op} op */
export function send(op) {
  // The clock keeps numbers rising across reloads.
  lastNumber = Math.max(lastNumber + 1, Date.now());
  pending.push([lastNumber, op]);
  showState();
  if (!awaited && !leaving) flush();
  autosave.journal(lastNumber, op);
  return lastNumber;
}

/** Whether the server has answered every operation. */
export function settled() {
  return pending.length === 0;
}

/**
 * Take in a payload, and say whether it can be drawn.
 * @param {Payload} payload
 * @param {(message: object) => void} transmitter
 */
export function accept(payload, transmitter) {
  transmit = transmitter;
  if (parcel?.confirm(payload.receipt)) {
    if (parcel.delivered) parcel = null;
    else if (!leaving) flush();
  }
  if (payload.client !== client) {
    greet();
    return false;
  }
  unreported += texts.add(payload.texts);
  const complete = holdsTextsOf(payload);
  const large = unreported > LARGE || sentLength > LARGE;
  [greeted, greeting, acknowledged] = [true, null, payload.acknowledged];
  if (complete) {
    pending = pending.filter(([number]) => number > acknowledged);
    for (const save of payload.saves) autosave.save(save, payload);
    if (!opened) {
      opened = true;
      addressOpened();
      endOpening();
    }
  }
  if (payload.acknowledged >= awaited || !complete) awaited = 0;
  if (payload.page !== page) [page, leaving] = [payload.page, false];
  if (!awaited && !leaving) {
    clearTimeout(timer);
    // With no operation to send, a message still says what is held here, so that large texts
    // stop travelling with each rerun.
    if (!settled() || !complete || large) flush();
  }
  showState();
  return complete;
}

/** Draw answers for this page ahead of Streamlit. @param {(payload: Payload) => void} draw */
export function onPreview(draw) {
  listenForPreviews(client, (payload) => {
    if (payload.page !== page) return;
    unreported += texts.add(payload.texts);
    if (holdsTextsOf(payload)) draw(payload);
  });
}

/** @param {Payload} payload */
function holdsTextsOf(payload) {
  const drawn = payload.panes.flatMap((pane) => [pane.graph, pane.positions]);
  const saved = payload.saves.flatMap((save) => Object.values(save.parts));
  return texts.keep([...drawn, ...saved, ...(payload.download ? [payload.download[2]] : [])]);
}

/** A session that does not know this tab is new: the tab has just loaded, or the server has. */
async function greet() {
  if (preparing || greeting) return;
  [greeted, preparing, acknowledged, parcel] = [false, true, 0, null];
  const restored = await autosave.restore();
  pending = [...restored.operations, ...pending];
  lastNumber = Math.max(lastNumber, ...pending.map(([number]) => number));
  [greeting, preparing] = [restored.greeting, false];
  flush();
}

function flush() {
  clearTimeout(timer);
  leaving = false;
  showState();
  if (!transmit || !(greeted || greeting)) return;
  const message = nextMessage();
  unreported = 0;
  transmit({ ...message, has: texts.digests(), attempt: ++attempt });
  if (greeting || !settled()) timer = setTimeout(flush, RESEND_MS + sentLength / CHARACTERS_A_MS);
}

/** All that the server has yet to hear, or the next part of it. */
function nextMessage() {
  if (!parcel) {
    const operations = pending.filter(([number]) => number > acknowledged);
    const message = { client, greeting, operations };
    const text = JSON.stringify(message);
    awaited = operations.at(-1)?.[0] ?? 0;
    sentLength = Math.min(text.length, MAX_PART);
    if (text.length <= MAX_PART) return message;
    parcel = new Parcel(text);
  }
  return { client, part: parcel.part };
}

function showState() {
  document.documentElement.dataset.bbSettled = String(settled());
}
