// The status page's whole life: once a second it asks the server, and shows what the visitor may see.
import { byId, inputById, setText } from "../dom.js";
import { sentence } from "../words.js";
import { Refusal, ask, callApi, hasToken, keepToken } from "./api.js";
import { showFigures } from "./figures.js";
import { showAllMatches, showPublicMatches } from "./matches.js";
import { extendPlots } from "./plots.js";
import { Interval, Reading } from "./reading.js";
import { refreshRoster } from "./roster.js";

const REFRESH_MS = 1000;

/** Unknown until the server has said. @type {boolean | undefined} */
let hasApi;
/** @type {Reading | undefined} */
let previous;
let wake = () => {};

/** @param {string} text */
function showTrouble(text) {
  byId("trouble").hidden = !text;
  setText(byId("trouble"), text);
}

/** @param {string} condition */
function showCondition(condition) {
  byId("condition").hidden = !condition;
  byId("condition").dataset.condition = condition;
  setText(byId("condition"), condition);
  byId("live").classList.toggle("stale", condition === "Not answering");
}

/** Gives the code that the request was refused with, or "". @param {Promise<unknown>} request */
function refusalOf(request) {
  return request.then(() => "", (error) => (error instanceof Refusal ? error.code : Promise.reject(error)));
}

async function showMetrics() {
  const now = new Reading(await (await ask("metrics")).text());
  const before = previous?.value("process_start_time_seconds") === now.value("process_start_time_seconds") && previous;
  const lately = before ? new Interval(before, now) : undefined;
  previous = now;
  showFigures(now, lately);
  if (lately) extendPlots(lately);
  byId("live").hidden = false;
  const isStalled = await refusalOf(ask("healthz"));
  showCondition(isStalled ? "Stalled" : now.value("tickbox_draining") ? "Draining" : "Running");
}

/** @param {unknown} error */
function recover(error) {
  if (!(error instanceof Refusal) || error.code === "draining") {
    previous = undefined;
    showCondition("Not answering");
  } else if (hasToken()) {
    // Trying it again each second would use up the guesses that this address is allowed.
    keepToken("");
    hasApi = error.code !== "api_off";
    showTrouble(sentence(error.message));
  } else {
    byId("live").hidden = true;
    showCondition("");
  }
}

async function refresh() {
  if (hasToken()) {
    await showAllMatches();
    hasApi = true;
    await Promise.all([showMetrics(), refreshRoster()]);
  } else {
    hasApi ??= (await refusalOf(callApi("status"))) !== "api_off";
    await showMetrics();
    await showPublicMatches();
  }
}

/** @param {string} token */
function signIn(token) {
  keepToken(token);
  inputById("token").value = "";
  showTrouble("");
  wake();
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(inputById("token").value.trim());
});
byId("sign-out").addEventListener("click", () => signIn(""));

for (;;) {
  const rest = new Promise((resolve) => {
    wake = () => resolve(undefined);
    setTimeout(resolve, REFRESH_MS);
  });
  await refresh().catch(recover);
  byId("sign-in").hidden = hasToken() || !hasApi;
  byId("sign-out").hidden = !hasToken();
  byId("api-off").hidden = hasApi !== false;
  await rest;
}
