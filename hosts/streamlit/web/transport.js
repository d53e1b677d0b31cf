// Carries the channel's messages over the line. Streamlit runs the page only when it is switched,
// or when the board knocks: to open the line, to clear the address, or for the navigation to follow.

/** @import {Payload, Transport} from "../../../web/types.js" */
import { Line } from "./line.js";

const RUN_MS = 1500;

/** @implements {Transport} */
export class ComponentTransport {
  /** @type {(payload: Payload) => void} */
  #deliver = () => {};
  /** @type {((name: string, value: unknown) => void) | null} */
  #setState = null;
  #line = new Line((text) => this.#hear(JSON.parse(text)));
  /** The page in Streamlit's navigation. None in a figure, or during a switch. @type {string | null} */
  #page = null;
  /** The page of the last answer. @type {string | null} */
  #shown = null;
  #spoken = false;
  /** The timer for a run that is under way. */
  #running = 0;

  constructor() {
    addEventListener("popstate", () => this.#awaitRun(), { capture: true });
    // Back while a run is arriving can still empty the page. The autosave has the work.
    addEventListener("error", ({ message }) => /Bad delta path/.test(message) && location.reload());
  }

  /** @param {(payload: Payload) => void} deliver */
  listen(deliver) {
    this.#deliver = deliver;
  }

  /** @param {object} message */
  send(message) {
    this.#spoken = true;
    this.#line.send(JSON.stringify(message));
    if (!this.#line.live || (this.#page && location.search)) this.#knock();
  }

  /**
   * Streamlit has run the page.
   * @param {{page: string | null}} run @param {(name: string, value: unknown) => void} setState
   */
  receive({ page }, setState) {
    const first = !this.#setState;
    [this.#page, this.#setState] = [page, setState];
    this.#endRun();
    if (first && this.#spoken) this.#knock();
  }

  /** Streamlit is about to switch the page. */
  switching() {
    this.#page = null;
    this.#awaitRun();
  }

  /** @param {Payload} payload */
  #hear(payload) {
    this.#shown = payload.page;
    this.#deliver(payload);
    this.#follow();
  }

  #follow() {
    if (this.#page && this.#shown && this.#shown !== this.#page) this.#knock();
  }

  /** A knock names its page, and one that lands during a switch breaks Streamlit's element tree. */
  #knock() {
    if (this.#running || !this.#setState) return;
    this.#awaitRun();
    this.#setState("knock", Math.random());
  }

  #awaitRun() {
    clearTimeout(this.#running);
    this.#running = setTimeout(() => this.#endRun(), RUN_MS);
  }

  #endRun() {
    clearTimeout(this.#running);
    this.#running = 0;
    this.#follow();
  }
}
