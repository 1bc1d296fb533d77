// A page's script for a bundler, which is asked to carry the core along. It prints the game's name.
import { connect } from "tickbox";
import wasm from "tickbox/tickbox.wasm";

connect({ wasm, create: true, timeout: 30 }).then((client) => {
  console.log(client.match.game);
  return client.leave();
});
