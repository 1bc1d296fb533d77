// What a user of the package does. `node scenarios.mjs URL NAME` runs one, against a server of game.lua.
import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { connect, listMatches, TickboxError } from "tickbox";
import WebSocket, { WebSocketServer } from "ws";

const [url, chosen] = process.argv.slice(2);
const join = (options) => connect({ url, WebSocket, create: true, timeout: 30, ...options });

/** Updates until `condition` gives a value. */
async function until(client, condition) {
  for (; ; await sleep(4)) {
    assert.notEqual(client.update(), "closed", client.reason);
    const value = condition();
    if (value) return value;
  }
}

const nextEvent = (client, name) => until(client, () => client.events.find((event) => event.name === name));

/** A WebSocket class that keeps its sockets. */
function watched() {
  return class Watched extends WebSocket {
    static sockets = [];
    constructor(address) {
      super(address);
      Watched.sockets.push(this);
    }
  };
}

/** Runs `use` with the address of a server that is not Tickbox. */
async function withImpostor(onConnection, use) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 }).on("connection", onConnection);
  await once(server, "listening");
  await use(`ws://127.0.0.1:${server.address().port}/play`);
  server.close();
}

const scenarios = {
  async a_player_moves_and_jumps_and_a_spectator_sees_it() {
    const player = await join({ name: "Zoë" });
    const spectator = await join({ create: false, spectate: true, match: player.match.code });
    const { x, id } = await until(player, () => player.you?.grounded && player.you);
    assert.deepEqual(player.walls, [{ x: 0, y: 440, w: 640, h: 40, oneWay: false, visible: true }]);
    assert.equal(player.button("no such button", true), false);
    player.move(1, 0);
    assert.ok(player.button("jump", true));
    await until(player, () => player.you.vy < 0 && !player.you.grounded);
    const seen = await until(spectator, () => spectator.find(id)?.x > x + 70 && spectator.find(id));
    assert.deepEqual([seen.name, seen.kind, seen.color, seen.isPlayer], ["Zoë", "player", 0x5ad1e6, true]);
    assert.equal(spectator.you, undefined);
    assert.ok(spectator.follow(id));

    await player.leave();
    assert.deepEqual([player.status, player.reasonCode, player.you.name], ["closed", "left", "Zoë"]);
    assert.equal(player.send("too late"), false);
    await spectator.leave();
  },

  async the_leader_pauses_and_hears_of_it() {
    const client = await join();
    await until(client, () => client.match.state === "playing");
    assert.ok(client.pause(true));
    const event = await until(client, () => client.events.find(({ to }) => to === "paused"));
    assert.deepEqual([event.type, event.from, client.match.state], ["state", "playing", "paused"]);
    await client.leave();
  },

  async a_games_data_goes_both_ways_as_plain_values() {
    const data = JSON.parse('{"list":[1,-2.5,"é",[true,false]],"big":1099511627776,"__proto__":{"a":""}}');
    const client = await join({ options: { skin: "red" } });
    assert.deepEqual((await until(client, () => client.you)).shared, { skin: "red" });
    for (const value of [data, "text", new Uint8Array([255, 0]), 0, false, null]) {
      assert.ok(client.send("echo", value));
      assert.deepEqual((await nextEvent(client, "echo")).data, value);
    }
    const loop = [];
    loop.push(loop);
    assert.deepEqual([client.send("echo", "x".repeat(1 << 20)), client.send("echo", loop)], [false, false]);
    assert.throws(() => client.send("echo", () => {}), TypeError);
    assert.equal(client.you.kind, "player", "it still reads memory that has grown");
    await client.leave();
  },

  async public_matches_are_listed() {
    const client = await join({ create: false });
    await until(client, () => client.match.state === "playing");
    assert.deepEqual(await listMatches({ url, WebSocket }), [
      { code: client.match.code, state: "playing", players: 1, maxPlayers: 16, bots: 0, spectators: 0, level: "",
        title: "" },
    ]);
    await client.leave();
  },

  async a_failure_to_join_says_why() {
    await assert.rejects(join({ create: false, match: "NOSUCH" }), (error) => error instanceof TickboxError);
    await assert.rejects(join({ name: "n".repeat(33) }), { code: "bad_request", message: /32 bytes/ });
    await assert.rejects(join({ url: `${url}/wrong` }), { code: "unreachable", message: /wrong/ });
    await assert.rejects(join({ url: "no address" }), { code: "unreachable" });
    await assert.rejects(join({ wasm: "missing.wasm" }), /missing\.wasm/);
    for (const junk of ["text", new Uint8Array(100000)]) {
      await withImpostor(
        (socket) => socket.send(junk),
        (url) => assert.rejects(join({ url }), { code: "bad_server" }),
      );
    }
  },

  async a_silent_server_times_out_or_is_given_up() {
    const aborter = new AbortController();
    await withImpostor(
      () => aborter.abort(),
      async (url) => {
        await assert.rejects(join({ url, signal: aborter.signal }), { name: "AbortError" });
        await assert.rejects(join({ url, timeout: 0.2 }), { code: "timed_out" });
      },
    );
  },

  async a_dropped_client_gets_its_player_back() {
    const Watched = watched();
    const client = await join({ WebSocket: Watched });
    const { you } = client.match;
    Watched.sockets.at(-1).terminate();
    await until(client, () => client.stats.resumes > 0);
    assert.deepEqual([client.status, client.match.you], ["connected", you]);
    await client.leave();
  },

  async added_lag_shows_in_the_round_trip() {
    const client = await join();
    client.impair({ latencyMs: 300 });
    await until(client, () => client.stats.roundTripMs > 200);
    assert.ok(client.stats.snapshots > 0);
    await client.leave();
  },

  async with_no_frames_and_no_timers_it_plays_on_and_holds_only_the_newest_events() {
    globalThis.setInterval = () => 0;
    const client = await join();
    // Landing is an event too, so it must come first.
    while (client.match.state !== "playing" || !client.you?.grounded) await sleep(20);
    for (let first = 1; first <= 5000; first += 500) client.send("count", { first, last: first + 499 });
    const pastTheSilenceAllowed = client.match.tick + 5.5 * client.match.tickRate;
    while (client.match.tick < pastTheSilenceAllowed) await sleep(20);
    assert.equal(client.update(), "connected");
    assert.ok(client.stats.inputsConfirmed > client.match.tickRate);
    assert.deepEqual(
      client.events.map(({ data }) => data),
      Array.from({ length: 4096 }, (_, index) => 5000 - 4095 + index),
    );
    await client.leave();
  },
};

await scenarios[chosen]();
