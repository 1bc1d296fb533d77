// The core's transport over a WebSocket.
/** @import { Arrival } from "./core.js" */

// The values of tbx_arrival's type.
const LINKED = 0;
const MESSAGE = 1;
const UNLINKED = 2;
const FAILED = 3;

const OPEN = 1;
const CLOSED_TO_LEAVE = 1000;
const CLOSED_TO_RESUME = 4000; // the server keeps the seat
const MAX_UNSENT_BYTES = 4096; // past this, inputs are dropped: the next packet repeats them

export class SocketTransport {
  /** Called when there is something to receive. */
  onArrival = () => {};
  #url;
  #WebSocket;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Arrival[]} */
  #arrivals = [];

  /**
   * @param {string} url
   * @param {new (url: string) => unknown} WebSocket
   */
  constructor(url, WebSocket) {
    this.#url = url;
    this.#WebSocket = WebSocket;
  }

  now() {
    return performance.now() / 1000;
  }

  open() {
    try {
      this.#listenTo(/** @type {WebSocket} */ (new this.#WebSocket(this.#url)));
    } catch (error) {
      // An exception must not unwind through the core, which is the caller.
      this.#arrivals.push(this.#failure(error instanceof Error ? error.message : String(error)));
    }
  }

  /** @param {WebSocket} socket */
  #listenTo(socket) {
    let linked = false;
    const arrive = (/** @type {Arrival} */ arrival) => {
      if (socket !== this.#socket) return;
      this.#arrivals.push(arrival);
      this.onArrival();
    };
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      linked = true;
      arrive({ type: LINKED, bytes: new Uint8Array() });
    };
    socket.onmessage = ({ data }) =>
      arrive({ type: MESSAGE, bytes: new Uint8Array(typeof data === "string" ? [] : data) });
    // Not every WebSocket follows an error with a close.
    socket.onerror = socket.onclose = () =>
      arrive(linked ? { type: UNLINKED, bytes: new Uint8Array() } : this.#failure("is the server running?"));
  }

  /** @param {string} why */
  #failure(why) {
    return { type: FAILED, bytes: new TextEncoder().encode(`could not connect to ${this.#url}: ${why}`) };
  }

  /** @param {boolean} tellServer */
  close(tellServer) {
    const socket = this.#socket;
    this.#socket = undefined;
    this.#arrivals = [];
    socket?.close(tellServer ? CLOSED_TO_LEAVE : CLOSED_TO_RESUME);
  }

  /**
   * @param {Uint8Array<ArrayBuffer>} message
   * @param {boolean} mayDrop
   */
  send(message, mayDrop) {
    const socket = this.#socket;
    if (socket?.readyState === OPEN && !(mayDrop && socket.bufferedAmount > MAX_UNSENT_BYTES)) socket.send(message);
  }

  receive() {
    return this.#arrivals.shift();
  }
}
