// One viewing of a replay: opening it, a frame at a time with a match's painter and HUD, and leaving.
/** @import { FileChooser, ReplayChoice } from "./sources.js" */
import { byId, setText } from "../dom.js";
import { Painter } from "../draw/painter.js";
import { LONGEST_FRAME, nextFrame } from "../frames.js";
import { tellEvents } from "../hud/feed.js";
import { showConnecting, showScreen } from "../hud/screens.js";
import { showStandings } from "../hud/standings.js";
import { showStatus } from "../hud/status.js";
import { Roster } from "../roster.js";
import { Spectator } from "../spectator.js";
import { Deck } from "./deck.js";
import { Projector } from "./projector.js";
import { fetchReplay, forgetLinkedReplay } from "./sources.js";

/** @type {Record<string, string>} */
const LAST_WORDS = { finished: "", abandoned: "The round stopped here, before it was over." };

/**
 * @param {Projector} projector
 * @param {AbortSignal} signal ends the frames, and removes every listener
 */
async function runFrames(projector, signal) {
  const { client } = projector;
  const roster = new Roster();
  const spectator = new Spectator(client, roster, signal);
  const deck = new Deck(projector.seconds, client.match.tickRate, signal);
  const lastWords = Object.hasOwn(LAST_WORDS, projector.ending)
    ? LAST_WORDS[projector.ending]
    : "The recording is cut off here.";
  // After a click, Space belongs to the replay again.
  const refocus = (/** @type {MouseEvent} */ { detail, target }) =>
    detail > 0 && target instanceof Element && target.closest("button") && byId("canvas").focus();
  byId("play").addEventListener("click", refocus, { signal });

  for (let painter, last = await nextFrame(); ; ) {
    const now = await nextFrame();
    const elapsed = Math.min(now - last, LONGEST_FRAME);
    last = now;
    const hasJumped = deck.advance(elapsed);
    const { place } = deck;
    await projector.goTo(place, !hasJumped);
    if (signal.aborted) return;
    if (hasJumped || !painter) {
      painter = new Painter(client); // with no effects or camera left from another moment
      for (const id of ["feed", "clock"]) byId(id).replaceChildren();
    }

    roster.update(client);
    painter.pace = deck.pace;
    painter.paint(spectator.update(), elapsed, false);
    showStatus(client);
    showStandings(client, roster);
    showScreen(client, roster);
    tellEvents(client);
    deck.show(place);
    setText(byId("replay-note"), place === projector.seconds ? lastWords : "");
  }
}

/** @param {boolean} isShown */
function showPlayer(isShown) {
  byId("play").hidden = byId("replay-deck").hidden = !isShown;
  byId("play").classList.toggle("replay", isShown);
  byId("replay-note").replaceChildren();
  if (isShown) byId("menu").hidden = byId("network").hidden = true;
}

/**
 * @param {File | string} source
 * @param {FileChooser} files another file that is dropped takes this one's place
 * @returns {Promise<{ trouble?: string, next?: ReplayChoice }>}
 */
export async function watch(source, files) {
  const stay = new AbortController();
  const { signal } = stay;
  /** @type {ReplayChoice | undefined} */
  let next;
  void files.ask().then((choice) => {
    next = choice;
    stay.abort();
  });
  byId("leave").addEventListener("click", () => stay.abort(), { signal });
  showPlayer(true);
  showConnecting(() => stay.abort());
  setText(byId("screen-title"), "Opening the replay…");
  try {
    await runFrames(await Projector.open(await fetchReplay(source, signal)), signal);
    return { next };
  } catch (error) {
    const name = source instanceof File ? source.name : "That replay";
    return signal.aborted ? { next } : { trouble: `${name}: ${error instanceof Error ? error.message : error}.` };
  } finally {
    stay.abort();
    showPlayer(false);
    forgetLinkedReplay();
    document.title = "Tickbox";
  }
}
