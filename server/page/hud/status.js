// The match's name and clock and the server's notice above the game, and your health below it.
/** @import { Client, Entity, Match } from "../sdk/index.js" */
import { byId, make, setRows, setText } from "../dom.js";
import { STATE_NAMES, minutesAndSeconds, toSentence, displayName, textOrNothing } from "../format.js";

const URGENT_SECONDS = 10;
const MAX_PIPS = 8;

/** @param {Match} match */
function showClock({ state, time, timeLeft, timeLimit, round }) {
  const countsDown = state === "playing" ? timeLeft >= 0 : state === "paused" && timeLimit > 0;
  const left = state === "playing" ? timeLeft : timeLimit - time; // a pause has a time left of its own
  const clock = byId("clock");
  setText(clock, minutesAndSeconds(countsDown ? Math.max(Math.ceil(left), 0) : Math.floor(time)));
  clock.classList.toggle("urgent", countsDown && left <= URGENT_SECONDS);
  setText(byId("round"), state === "playing" ? `Round ${round}` : STATE_NAMES[state]);
}

/** @param {Entity | undefined} you */
function showHealth(you) {
  const meter = byId("health");
  meter.hidden = !you || you.maxHealth <= 1;
  if (!you || meter.hidden) return;
  const pips = Math.min(you.maxHealth, MAX_PIPS);
  const full = (you.health / you.maxHealth) * pips;
  const shares = Array.from({ length: pips }, (_, index) => Math.min(Math.max(full - index, 0), 1));
  meter.setAttribute("aria-valuenow", String(you.health));
  meter.setAttribute("aria-valuemax", String(you.maxHealth));
  setRows(meter, shares, (share) => {
    const pip = make("i", "");
    pip.style.setProperty("--full", `${100 * share}%`);
    return pip;
  });
}

/** @param {Client} client */
export function showStatus({ match, you, notice }) {
  const title = `${displayName(match.game)} · Tickbox`;
  if (document.title !== title) document.title = title;
  byId("play").dataset.role = match.you ? "player" : "spectator";
  setText(byId("game"), textOrNothing(match.shared.title) || displayName(match.game));
  byId("game").classList.toggle("as-written", Boolean(textOrNothing(match.shared.title)));
  setText(byId("game-text"), [match.shared.text, match.privateValues.text].map(textOrNothing).join("\n").trim());
  setText(byId("match-code"), match.code);
  showClock(match);
  showHealth(you);
  byId("notice").hidden = !notice;
  if (notice) setText(byId("notice"), toSentence(notice));
  const mayPause = match.you !== 0 && match.you === match.leader;
  byId("pause").hidden = !mayPause || (match.state !== "playing" && match.state !== "paused");
}
