// The browser's end of the channel; board/channel/session.py is the other. Operations are numbered
// and sent again until they are acknowledged. One message travels at a time, and a large one
// travels as a parcel. While the board has long work in hand, each answer is met with a message,
// so the work goes on only as long as somebody is looking. Only such a message may be overtaken,
// by a gesture's.

/** @import {Board} from "../board.js" */
/** @import {Numbered, Op, Payload, Transport} from "../types.js" */
import { set } from "../dom.js";
import { keep } from "../panel/keep.js";
import { Autosave } from "./autosave.js";
import { Drafts } from "./drafts.js";
import { Opening } from "./opening.js";
import { Parcel } from "./parcel.js";
import { partsOfSteps } from "./storage.js";
import { randomId, Tab } from "./tab.js";
import { Texts } from "./texts.js";

const RESEND_MS = 1500;
/** How long a message may go unanswered before the user is told. */
const SILENCE_MS = 5000;
/** The pause in long work, in which the page paints and a click gets its turn. */
const WORKING_MS = 30;
const LARGE = 50_000;
/** A slow connection, which a message is given time to cross before it is sent again. */
const CHARACTERS_A_MS = 200;

export class Channel {
  texts = new Texts();
  /** How many renamings the names on the screen have been through. @type {number | undefined} */
  heard;
  #client = randomId();
  /** @type {Numbered[]} */
  #pending = [];
  #filesBeingRead = 0;
  #lastNumber = 0;
  #acknowledged = 0;
  /** The number of the last message, which its answer repeats. */
  #attempt = 0;
  #travelling = false;
  /** Whether the board has long work in hand, so that a message with no operation takes a slice. */
  #polling = false;
  /** @type {Parcel | null} */
  #parcel = null;
  #sentLength = 0;
  /** The length of the texts received since the board last heard what is held here. */
  #unreported = 0;
  #timer = 0;
  #silence = 0;
  /** @type {object | "preparing" | null} */
  #greeting = null;

  /** @param {Board} board @param {Transport} transport */
  constructor(board, transport) {
    this.board = board;
    this.transport = transport;
    this.drafts = new Drafts(board.stores);
    const tab = new Tab(board.element.id, board.stores);
    this.opening = new Opening(board, tab);
    this.autosave = new Autosave(this, tab);
    transport.listen((payload, early) => (early ? this.#preview(payload) : this.#accept(payload)));
    this.#greet();
  }

  /** Queue an operation, and return its number. @param {Op} gesture */
  send(gesture, journaled = true) {
    const op = { ...gesture, heard: this.heard };
    // The clock keeps numbers rising across reloads.
    const number = (this.#lastNumber = Math.max(this.#lastNumber + 1, Date.now()));
    const interrupts = this.#polling && this.settled;
    this.#pending.push([number, op]);
    this.#showState();
    if (!this.#travelling || interrupts) this.#flush();
    // What is done to a scene that has yet to open is no change to the stored work.
    if (journaled && !this.opening.pending) this.autosave.journal(number, op);
    return number;
  }

  /** Send an operation with a file's name and content. @param {Op} op @param {File} file */
  sendFile(op, file) {
    const reader = new FileReader();
    reader.onloadend = () => {
      this.#filesBeingRead--;
      const content = String(reader.result).replace(/^data:([^,]*,)?/, "");
      // The file is still on the disk, and would not fit in the journal.
      if (!reader.error) this.send({ ...op, name: file.name, content }, false);
      else this.board.notices.refuse(`${file.name} could not be read. ${reader.error.message}`);
      this.#showState();
    };
    this.#filesBeingRead++;
    this.#showState();
    reader.readAsDataURL(file);
  }

  /** Ask what to show, as the work has been changed from elsewhere. */
  refresh() {
    this.#flush();
  }

  /** Begin again as a new tab would, with what the address names. */
  restart() {
    [this.#client, this.#pending, this.heard] = [randomId(), [], undefined];
    this.autosave.forget();
    this.#greet();
    this.#showState();
  }

  /** Take back what is unanswered, because it stopped the host and would again. */
  withdraw() {
    if (this.#greeting) return;
    [this.#pending, this.#parcel] = [[], null];
    this.autosave.withdraw(this.#acknowledged);
    this.#flush();
  }

  /** Whether the board has answered every operation. */
  get settled() {
    return this.#pending.length === 0;
  }

  /** @param {Payload} payload */
  #accept(payload) {
    clearTimeout(this.#silence);
    this.#silence = 0;
    this.board.notices.showSilence(false);
    this.#travelling = payload.attempt !== this.#attempt;
    this.#parcel?.confirm(payload.receipt);
    if (this.#parcel?.delivered) this.#parcel = null;
    if (payload.client !== this.#client) {
      if (!this.#greeting) this.#greet();
      else if (!this.#travelling) this.#flush();
      return;
    }
    const complete = this.#take(payload);
    [this.#greeting, this.#acknowledged] = [null, payload.acknowledged];
    this.#polling = payload.working;
    if (complete) {
      this.#pending = this.#pending.filter(([number]) => number > payload.acknowledged);
      if (this.board.stores) keep(payload.keep);
      for (const save of payload.saves) this.autosave.save(save, payload);
      this.opening.end();
    }
    if (!this.#travelling) {
      clearTimeout(this.#timer);
      // A host may repeat the last message and the last answer, so small ones follow large ones.
      const large = Math.max(this.#unreported, this.#sentLength) > LARGE;
      if (!this.settled || !complete) this.#flush();
      else if (payload.working || large) this.#timer = setTimeout(() => this.#flush(), WORKING_MS);
    }
    const overtaken = this.#travelling && payload.working && !this.settled;
    if (complete && !overtaken) this.board.show(payload);
    set(this.board.element, { "data-bb-working": payload.working });
    this.#showState();
  }

  /** Draw an answer that will come again. @param {Payload} payload */
  #preview(payload) {
    if (payload.client === this.#client && this.#take(payload)) this.board.show(payload);
  }

  /** Hold a payload's texts, and say whether all that it names are here. @param {Payload} payload */
  #take({ texts, panes, saves, trail, download }) {
    this.#unreported += this.texts.add(texts);
    this.drafts.open(saves[saves.length - 1].document);
    return this.texts.keep([
      ...panes.flatMap((pane) => [pane.graph, pane.positions]),
      ...saves.flatMap((save) => Object.values(save.parts).flat()),
      ...partsOfSteps(trail),
      ...(download ? [download[2]] : []),
    ]);
  }

  /** A session that does not know this tab is new: the tab has just loaded, or the server has. */
  async #greet() {
    [this.#greeting, this.#acknowledged, this.#parcel] = ["preparing", 0, null];
    const { greeting, operations } = await this.autosave.restore();
    this.#pending = [...operations, ...this.#pending];
    this.#lastNumber = Math.max(this.#lastNumber, ...this.#pending.map(([number]) => number));
    this.#greeting = greeting;
    this.#flush();
  }

  #flush() {
    clearTimeout(this.#timer);
    if (this.#greeting === "preparing") return;
    const message = { ...this.#nextMessage(), has: this.texts.digests(), attempt: ++this.#attempt };
    [this.#travelling, this.#unreported] = [true, 0];
    const again = () => {
      if (!this.settled) this.board.toolbar.allowUndo();
      this.#flush();
    };
    const crossing = this.#sentLength / CHARACTERS_A_MS;
    this.#timer = setTimeout(again, RESEND_MS + crossing);
    if (!this.transport.starting && !this.board.host.embed)
      this.#silence ||= setTimeout(
        () => this.board.notices.showSilence(true),
        SILENCE_MS + crossing,
      );
    this.transport.send(message);
  }

  /** All that the board has yet to hear, or the next part of it. */
  #nextMessage() {
    if (!this.#parcel) {
      const operations = this.#pending.filter(([number]) => number > this.#acknowledged);
      const message = { client: this.#client, greeting: this.#greeting, operations };
      const parcel = new Parcel(message);
      this.#sentLength = parcel.partLength;
      if (!parcel.needed) return message;
      this.#parcel = parcel;
    }
    return { client: this.#client, part: this.#parcel.part };
  }

  #showState() {
    const settled = this.settled && !this.#greeting && !this.#filesBeingRead;
    set(this.board.element, { "data-bb-settled": String(settled) });
  }
}
