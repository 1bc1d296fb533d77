// The page's whole life: the menu, a match, and the menu again.
import { Menu } from "./menu.js";
import { visit } from "./visit.js";

const menu = new Menu();
let choice = await menu.ask("");
for (;;) {
  const { trouble, next } = await visit(choice);
  choice = next ?? (await menu.ask(trouble ?? ""));
}
