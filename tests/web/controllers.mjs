// Controllers in the package. `node controllers.mjs URL NAME` runs one scenario, against a server of ship/.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "tickbox";
import WebSocket from "ws";

const [url, chosen, urlWithoutControllers] = process.argv.slice(2);
const warnings = [];
console.warn = (text) => warnings.push(text);

async function until(client, condition) {
  for (; ; await sleep(4)) {
    assert.notEqual(client.update(), "closed", client.reason);
    if (condition()) return;
  }
}

async function fly(options) {
  const client = await connect({ url, WebSocket, create: true, timeout: 30, latencyMs: 100, ...options });
  client.move(0.6, -0.8);
  client.button("fire", true);
  return client;
}

async function assertPredicted(client) {
  await until(client, () => client.controllerError() || client.entities.some(({ predictedId }) => predictedId));
  assert.equal(client.controllerError(), "");
  await until(client, () => client.stats.mispredictions > 0);
  client.send("calm");
  // A stall of a busy machine loses inputs, so this waits for a run of snapshots with no fault. The digest of the
  // maths does not depend on inputs, and must never differ.
  let start = client.stats;
  await until(client, () => {
    const now = client.stats;
    assert.doesNotMatch(client.misprediction(), /digest/);
    if (now.corrections > start.corrections || now.mispredictions > start.mispredictions) start = now;
    return now.snapshots >= start.snapshots + 40;
  });
  const { thrusting, survived, caught, ticks } = client.you.state;
  assert.deepEqual([thrusting, survived, caught, client.controllerError()], [true, 5, ticks, ""]);
  assert.notEqual(client.you.angle, 0);
  await client.leave();
}

async function assertUnpredicted(client) {
  await until(client, () => client.you?.state.thrusting && client.entities.some(({ kind }) => kind === "shot"));
  const { x } = client.you;
  await until(client, () => Math.abs(client.you.x - x) > 10);
  assert.ok(client.entities.every(({ predictedId }) => !predictedId));
}

/** Serves the package's files on loopback, each once `before` has settled. `use` gets the core's address. */
async function withSite(before, use) {
  const requested = [];
  const site = createServer(async ({ url: path }, response) => {
    requested.push(path);
    try {
      await before(path);
      response.end(await readFile(`node_modules/tickbox/${path.match(/[\w-]+\.wasm/)}`));
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  await use(`http://127.0.0.1:${site.address().port}/assets/tickbox.wasm?v=2`, requested);
  site.close();
  site.closeAllConnections();
}

const scenarios = {
  async a_controller_is_predicted_with_the_same_bits_as_the_server() {
    await assertPredicted(await fly());
  },

  async a_game_plays_while_lua_loads_from_beside_the_core_and_is_then_predicted() {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await withSite((path) => path.includes("lua") && released, async (wasm, requested) => {
      const client = await fly({ wasm });
      await assertUnpredicted(client);
      release();
      await assertPredicted(client);
      assert.deepEqual(requested, ["/assets/tickbox.wasm?v=2", "/assets/tickbox-lua.wasm?v=2"]);
    });
  },

  async a_game_without_controllers_never_fetches_lua() {
    await withSite(() => {}, async (wasm, requested) => {
      const client = await fly({ wasm, url: urlWithoutControllers });
      await until(client, () => client.stats.snapshots >= 10);
      assert.deepEqual([client.controllerError(), client.you.state], ["", {}]);
      await client.leave();
      assert.deepEqual(requested, ["/assets/tickbox.wasm?v=2"]);
    });
  },

  async a_client_whose_lua_is_missing_warns_and_plays_on() {
    await withSite((path) => assert.ok(!path.includes("lua")), async (wasm) => {
      const client = await fly({ wasm });
      await until(client, () => client.controllerError());
      assert.match(client.controllerError(), /no Lua/);
      await assertUnpredicted(client);
      await client.leave();
      assert.match(warnings.join(), /^[^,]*, [^,]*tickbox-lua\.wasm\?v=2: HTTP 404$/);
    });
  },

  async lua_of_another_version_is_refused() {
    const luaWasm = await readFile("node_modules/tickbox/tickbox-lua.wasm");
    const { version } = JSON.parse(await readFile("node_modules/tickbox/package.json"));
    luaWasm.write("x", luaWasm.indexOf(`${version}\0`));
    const client = await fly({ luaWasm });
    await until(client, () => client.controllerError());
    await client.leave();
    assert.match(warnings.join(), /is of version x/);
  },

  async a_trap_in_lua_stops_the_controllers_and_spares_the_core() {
    // The module's hundredth allocation gets a block outside the memory, and it traps when it writes there.
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = (module, imports) => {
      const { realloc } = imports.host;
      let calls = 0;
      if (realloc) imports.host.realloc = (...values) => (++calls === 100 ? -4096 : realloc(...values));
      return instantiate(module, imports);
    };
    const client = await fly();
    await until(client, () => client.controllerError());
    assert.equal(client.controllerError(), "Lua's WebAssembly module failed");
    await assertUnpredicted(client);
    await client.leave();
  },
};

await scenarios[chosen]();
