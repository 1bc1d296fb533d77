// Shows one replay: opens it, runs the frame loop with the same renderer and HUD as a match, and closes it.
/** @import { FileChooser, ReplayChoice } from "./sources.js" */
import { byId, setText } from "../dom.js";
import { Renderer } from "../draw/renderer.js";
import { MAX_FRAME_SECONDS, nextFrame } from "../frames.js";
import { showEvents } from "../hud/feed.js";
import { showConnecting, showScreen } from "../hud/screens.js";
import { showStandings } from "../hud/standings.js";
import { showStatus } from "../hud/status.js";
import { Roster } from "../roster.js";
import { Spectator } from "../spectator.js";
import { ReplayControls } from "./controls.js";
import { ReplayPlayer } from "./player.js";
import { fetchReplay, forgetLinkedReplay } from "./sources.js";

/** @type {Record<string, string>} */
const END_NOTES = { finished: "", abandoned: "The round stopped here, before it was over." };

/**
 * @param {ReplayPlayer} replayPlayer
 * @param {AbortSignal} signal stops the frame loop, and removes every listener
 */
async function runFrames(replayPlayer, signal) {
  const { client } = replayPlayer;
  const roster = new Roster();
  const spectator = new Spectator(client, roster, signal);
  const controls = new ReplayControls(replayPlayer.seconds, client.match.tickRate, signal);
  const endNote = Object.hasOwn(END_NOTES, replayPlayer.ending)
    ? END_NOTES[replayPlayer.ending]
    : "The recording is cut off here.";
  // Returns the focus to the canvas after a click, so that Space controls the replay and not the button.
  const refocus = (/** @type {MouseEvent} */ { detail, target }) =>
    detail > 0 && target instanceof Element && target.closest("button") && byId("canvas").focus();
  byId("play").addEventListener("click", refocus, { signal });

  for (let renderer, last = await nextFrame(); ; ) {
    const now = await nextFrame();
    const elapsed = Math.min(now - last, MAX_FRAME_SECONDS);
    last = now;
    const hasJumped = controls.advance(elapsed);
    const { position } = controls;
    await replayPlayer.goTo(position, !hasJumped);
    if (signal.aborted) return;
    if (hasJumped || !renderer) {
      renderer = new Renderer(client); // discards the effects and the camera position from before the seek
      for (const id of ["feed", "clock"]) byId(id).replaceChildren();
    }

    roster.update(client);
    renderer.playbackRate = controls.playbackRate;
    renderer.render(spectator.update(), elapsed, false);
    showStatus(client);
    showStandings(client, roster);
    showScreen(client, roster);
    showEvents(client);
    controls.show(position);
    setText(byId("replay-note"), position === replayPlayer.seconds ? endNote : "");
  }
}

/** @param {boolean} isShown */
function showReplayUi(isShown) {
  byId("play").hidden = byId("replay-deck").hidden = !isShown;
  byId("play").classList.toggle("replay", isShown);
  byId("replay-note").replaceChildren();
  if (isShown) byId("menu").hidden = byId("network").hidden = true;
}

/**
 * @param {File | string} source
 * @param {FileChooser} files dropping another file replaces this replay
 * @returns {Promise<{ errorText?: string, next?: ReplayChoice }>}
 */
export async function watch(source, files) {
  const controller = new AbortController();
  const { signal } = controller;
  /** @type {ReplayChoice | undefined} */
  let next;
  void files.ask().then((choice) => {
    next = choice;
    controller.abort();
  });
  byId("leave").addEventListener("click", () => controller.abort(), { signal });
  showReplayUi(true);
  showConnecting(() => controller.abort());
  setText(byId("screen-title"), "Opening the replay…");
  try {
    await runFrames(await ReplayPlayer.open(await fetchReplay(source, signal)), signal);
    return { next };
  } catch (error) {
    const name = source instanceof File ? source.name : "That replay";
    return signal.aborted ? { next } : { errorText: `${name}: ${error instanceof Error ? error.message : error}.` };
  } finally {
    controller.abort();
    showReplayUi(false);
    forgetLinkedReplay();
    document.title = "Tickbox";
  }
}
