// `node recipes.mjs URL ...` plays each server's game at 300 ms, until it has been predicted exactly for four seconds.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "tickbox";
import WebSocket from "ws";

const STICKS = [[1, 0], [1, -1], [0, -1], [-1, -1], [-1, 0], [0, 1], [1, 1]];
const SNAPSHOTS_TO_SYNCHRONISE = 90;

// A stall of a busy machine loses inputs, so a fault starts the count again.
async function play(url) {
  const client = await connect({ url, WebSocket, create: true, timeout: 30, latencyMs: 300 });
  let furthestAhead = 0;
  let start = client.stats;
  while (client.stats.snapshots < start.snapshots + 240) {
    await sleep(8);
    assert.notEqual(client.update(), "closed", client.reason);
    assert.equal(client.controllerError(), "");
    const now = client.stats, turn = Math.floor(now.snapshots / 23);
    client.move(...STICKS[turn % STICKS.length]);
    client.aim(...STICKS[(turn * 3) % STICKS.length]);
    client.buttons.forEach((name, index) => client.button(name, (turn + index) % 3 > 0));
    const faulty = now.corrections > start.corrections || now.mispredictions > start.mispredictions;
    if (faulty || now.snapshots < SNAPSHOTS_TO_SYNCHRONISE) start = now;
    // Only a predicted player is drawn far from the server's newest position.
    const { x = 0, y = 0, serverX = 0, serverY = 0 } = client.you ?? {};
    furthestAhead = Math.max(furthestAhead, Math.hypot(x - serverX, y - serverY));
  }
  assert.ok(furthestAhead > 20, url);
  await client.leave();
}

await Promise.all(process.argv.slice(2).map(play));
