// The line of controls under the game.
/** @import { Binding } from "./bindings.js" */
import { byId, make, setRows } from "../dom.js";
import { displayName } from "../format.js";
import { keyLabels, padLabels } from "./bindings.js";

/**
 * @param {Binding[]} bindings
 * @param {{ usesUp: boolean, hasGamepad: boolean, hasChat: boolean }} situation
 */
export function showHints(bindings, { usesUp, hasGamepad, hasChat }) {
  const moveKeys = usesUp ? ["W", "A", "S", "D"] : ["A", "S", "D"];
  const hints = [
    { name: "move", labels: hasGamepad ? ["Left stick"] : moveKeys },
    ...bindings.map((binding) => ({ name: binding.name, labels: (hasGamepad ? padLabels : keyLabels)(binding) })),
    { name: "chat", labels: hasChat ? ["Enter"] : [] },
    { name: "network", labels: ["N"] },
  ];
  setRows(
    byId("hints"),
    hints.filter(({ labels }) => labels.length > 0),
    ({ name, labels }) =>
      make("li", "", ...labels.map((label) => make("kbd", "", label)), make("span", "", displayName(name))),
  );
}
