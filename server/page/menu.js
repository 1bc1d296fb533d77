// The menu: asks for a name, and for which match to play or watch.
/** @import { ConnectOptions } from "./sdk/index.js" */
import { learnAdmission } from "./admission.js";
import { byId, inputById } from "./dom.js";
import { explainReason } from "./format.js";
import { forgetLink, readCode, readLink } from "./link.js";
import { pollMatchList } from "./match-list.js";
import { fitText, recallName, rememberName, suggestName } from "./name.js";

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
      this.#choose({ match, spectate }, true);
    });
    byId("code-form").addEventListener("submit", (event) => {
      event.preventDefault();
      const match = (inputById("code").value = readCode(inputById("code").value));
      if (inputById("code").reportValidity()) this.#choose({ match, spectate: event.submitter?.id === "watch" });
    });
    byId("quick").addEventListener("click", () => this.#choose({}));
    byId("create").addEventListener("click", () => this.#choose({ create: true }));
    byId("start").removeAttribute("disabled");
    addEventListener("hashchange", () => this.#showError("")); // a new token has come
    void pollMatchList((choice) => this.#choose(choice), () => this.#onServerAnswer());
  }

  /** @param {string} text */
  #showError(text) {
    byId("refusal").hidden = !text;
    byId("refusal").textContent = text;
  }

  #onServerAnswer() {
    if (byId("refusal").textContent === explainReason("unreachable", "")) this.#showError("");
    void learnAdmission();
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
    this.#showError(errorText);
    // On a phone, focus in a field would raise the keyboard over the menu.
    (matchMedia("(pointer: coarse)").matches ? byId("start") : this.#name).focus();
    return new Promise((resolve) => {
      this.#answer = resolve;
    });
  }

  /**
   * @param {Choice} choice
   * @param {boolean} [isLinked] whether the URL asks for it, and should until it has worked
   */
  #choose(choice, isLinked) {
    const name = fitText(this.#name.value) || this.#name.placeholder;
    this.#name.value = name;
    rememberName(name);
    if (!isLinked) forgetLink();
    byId("menu").hidden = true;
    this.#answer({ ...choice, name });
  }
}
