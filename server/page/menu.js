// The menu: asks for a name, and for which match to play or watch.
/** @import { ConnectOptions } from "./sdk/index.js" */
import { byId, inputById } from "./dom.js";
import { forgetLinkedMatch, readLink } from "./link.js";
import { pollMatchList } from "./match-list.js";
import { fitName, recallName, rememberName, suggestName } from "./name.js";

/** @typedef {Pick<ConnectOptions, "name" | "match" | "create" | "spectate" | "resume">} Choice */

export class Menu {
  #name = inputById("name");
  /** @type {(choice: Choice) => void} */
  #answer = () => {};

  constructor() {
    this.#name.value = readLink().name || recallName();
    this.#name.placeholder = suggestName();
    byId("start-form").addEventListener("submit", (event) => {
      event.preventDefault();
      const { match, spectate } = readLink();
      this.#choose({ match, spectate });
    });
    byId("code-form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#choose({ match: inputById("code").value.trim(), spectate: event.submitter?.id === "watch" });
    });
    byId("quick").addEventListener("click", () => this.#choose({}));
    byId("create").addEventListener("click", () => this.#choose({ create: true }));
    byId("start").removeAttribute("disabled");
    void pollMatchList((choice) => this.#choose(choice));
  }

  /**
   * Shows the menu until the player has chosen.
   * @param {string} errorText why the last match ended or refused them, or ""
   * @returns {Promise<Choice>}
   */
  ask(errorText) {
    const { match, spectate } = readLink();
    const verb = spectate ? "Watch" : "Join";
    byId("start").textContent = match ? `${verb} match ${match.slice(0, 12)}` : spectate ? "Watch" : "Quick match";
    byId("quick").hidden = !match && !spectate;
    byId("menu").hidden = false;
    byId("refusal").hidden = !errorText;
    byId("refusal").textContent = errorText;
    // On a phone, focus in a field would raise the keyboard over the menu.
    (matchMedia("(pointer: coarse)").matches ? byId("start") : this.#name).focus();
    return new Promise((resolve) => {
      this.#answer = resolve;
    });
  }

  /** @param {Choice} choice */
  #choose(choice) {
    const name = fitName(this.#name.value) || this.#name.placeholder;
    this.#name.value = name;
    rememberName(name);
    forgetLinkedMatch();
    byId("menu").hidden = true;
    this.#answer({ ...choice, name });
  }
}
