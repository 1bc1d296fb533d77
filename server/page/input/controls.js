// Merges the keyboard, mouse, gamepad and touch screen into the client's input.
/** @import { Client } from "../sdk/index.js" */
/** @import { Camera } from "../draw/camera.js" */
/** @import { Binding, Vector } from "./bindings.js" */
import { byId } from "../dom.js";
import { isLadder } from "../draw/entities.js";
import { bind } from "./bindings.js";
import { findGamepad, readGamepad } from "./gamepad.js";
import { showHints } from "./hints.js";
import { Keyboard } from "./keyboard.js";
import { Mouse } from "./mouse.js";
import { TouchPads } from "./touch.js";

/** @param {(Vector | undefined)[]} vectors */
function firstInUse(vectors) {
  return vectors.find((vector) => vector && (vector.x || vector.y)) ?? { x: 0, y: 0 };
}

export class Controls {
  #client;
  #keyboard;
  #mouse;
  #touch;
  /** @type {Binding[]} */
  #bindings = [];

  /**
   * @param {Client} client
   * @param {Camera} camera
   * @param {AbortSignal} signal
   */
  constructor(client, camera, signal) {
    const changed = () => this.#send();
    this.#client = client;
    this.#keyboard = new Keyboard(changed, signal);
    this.#mouse = new Mouse(camera, changed, signal);
    this.#touch = new TouchPads(changed, signal);
    // A page that loses the focus gets no keyup events.
    addEventListener("blur", () => this.#release(), { signal });
    document.addEventListener("visibilitychange", () => this.#release(), { signal });
    signal.addEventListener("abort", () => this.#touch.release());
  }

  /** Call once a frame: a gamepad has no events, and the aim changes when the player moves under a still mouse. */
  poll() {
    const client = this.#client;
    const isSideView = Boolean(client.you?.canJump);
    const idle = [!isSideView && "jump", !client.you?.canDash && "dash"];
    this.#bindings = bind(client.buttons, isSideView);
    const offered = this.#bindings.filter(({ name }) => !idle.includes(name));
    const usesUp = !isSideView || client.entities.some(isLadder);
    showHints(offered, { usesUp, hasGamepad: Boolean(findGamepad()), hasChat: client.match.hasChat });
    this.#touch.offer(offered, Boolean(client.you?.aims));
    byId("canvas").classList.toggle("aiming", offered.some(({ mouse }) => mouse));
    this.#send();
  }

  #release() {
    for (const device of [this.#keyboard, this.#mouse, this.#touch]) device.release();
    this.#send();
  }

  #send() {
    const client = this.#client;
    const bindings = this.#bindings;
    const intents = [
      this.#touch.read(),
      readGamepad(document.hidden ? undefined : findGamepad(), bindings),
      this.#keyboard.read(bindings),
      this.#mouse.read(bindings, client.you),
    ];
    const move = firstInUse(intents.map((intent) => intent.move));
    const aim = firstInUse(intents.map((intent) => intent.aim));
    client.move(move.x, move.y);
    client.aim(aim.x, aim.y);
    for (const { name } of bindings) client.button(name, intents.some(({ held }) => held.includes(name)));
  }
}
