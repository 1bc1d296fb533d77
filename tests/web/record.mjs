// Plays game.lua on the WebAssembly core, and prints all that went into the core and each frame that came out.
// replay.c reads the same lines.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";
import { Core } from "./node_modules/tickbox/src/core.js";
import { writeData } from "./node_modules/tickbox/src/data.js";
import { SocketTransport } from "./node_modules/tickbox/src/socket.js";
import { loadModule } from "./node_modules/tickbox/src/wasm.js";

class Recorder extends SocketTransport {
  time = 0;

  now() {
    return this.time;
  }

  receive() {
    const arrival = super.receive();
    if (arrival) console.log("arrival", arrival.type, Buffer.from(arrival.bytes).toString("hex"));
    return arrival;
  }
}

const transport = new Recorder(process.argv[2], WebSocket);
const core = await Core.start(await loadModule(), transport);
const { c } = core;
const client = core.connect({ create: true, timeout: 30 });
const stats = () => core.read("tbx_stats", c.tbx_client_stats(client));
const started = performance.now();

/** Returns the player. */
function playFrame(move, jump) {
  transport.time = (performance.now() - started) / 1000;
  c.tbx_client_move(client, move, 0);
  c.tbx_client_button(client, core.copyIn("jump")[0].at, jump);
  c.tbx_client_update(client);
  assert.equal(core.textAt(c.tbx_client_reason(client)), "");
  console.log("frame", transport.time, move, Number(jump));
  const entities = [];
  for (let at; (at = c.tbx_client_entity(client, entities.length)); ) entities.push(core.read("tbx_entity_info", at));
  const numbers = entities.flatMap(({ id, x, y, vx, vy, grounded }) => [id, x, y, vx, vy, Number(grounded)]);
  console.log("drawn", stats().corrections, ...numbers);
  return entities.find(({ isYou }) => isYou);
}

// Each landing on the lift is followed by a ride, and then by a jump or by a shove that no client can foresee.
let ridden = 0;
for (let frame = 0, takeOffs = 0; takeOffs < 5 || stats().corrections < 2; frame++, await sleep(7)) {
  const due = ridden === 12;
  if (due && takeOffs % 2 === 1) c.tbx_web_send(client, core.copyIn("shove")[0].at, writeData(core, undefined));
  const you = playFrame(Math.sin(frame / 9), due && takeOffs % 2 === 0);
  takeOffs += due;
  ridden = you?.grounded && !due ? ridden + 1 : 0;
}
transport.close(true);
