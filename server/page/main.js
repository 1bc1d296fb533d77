// The page's main loop: shows the menu, runs a match or a replay, and returns to the menu.
/** @import { Choice } from "./play-match.js" */
/** @import { ReplayChoice } from "./replay/sources.js" */
import { learnAdmission } from "./admission.js";
import { Menu } from "./menu.js";
import { FileChooser, linkedReplay } from "./replay/sources.js";
import { watch } from "./replay/watch.js";
import { linkedSpectator, playMatch, seatToResume } from "./play-match.js";

await learnAdmission();
const menu = new Menu();
const files = new FileChooser();

/** @param {string} errorText */
const ask = (errorText) => Promise.race([menu.ask(errorText), files.ask()]);

/** @type {Choice | ReplayChoice} */
let choice = linkedReplay() ?? seatToResume() ?? linkedSpectator() ?? (await ask(""));
for (;;) {
  /** @type {{ errorText?: string, next?: Choice | ReplayChoice }} */
  const { errorText, next } = await ("replay" in choice ? watch(choice.replay, files) : playMatch(choice));
  choice = next ?? (await ask(errorText ?? ""));
}
