// The page's whole life: the menu, a match or a replay, and the menu again.
/** @import { Choice } from "./menu.js" */
/** @import { ReplayChoice } from "./replay/sources.js" */
import { Menu } from "./menu.js";
import { FileChooser, linkedReplay } from "./replay/sources.js";
import { watch } from "./replay/watch.js";
import { visit } from "./visit.js";

const menu = new Menu();
const files = new FileChooser();

/** @param {string} trouble */
const ask = (trouble) => Promise.race([menu.ask(trouble), files.ask()]);

/** @type {Choice | ReplayChoice} */
let choice = linkedReplay() ?? (await ask(""));
for (;;) {
  /** @type {{ trouble?: string, next?: Choice | ReplayChoice }} */
  const { trouble, next } = await ("replay" in choice ? watch(choice.replay, files) : visit(choice));
  choice = next ?? (await ask(trouble ?? ""));
}
