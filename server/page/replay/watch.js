// Shows one replay: opens it, runs the frame loop with the same renderer and HUD as a match, and closes it.
/** @import { FileChooser, ReplayChoice } from "./sources.js" */
import { byId, setText } from "../dom.js";
import { Renderer } from "../draw/renderer.js";
import { MAX_FRAME_SECONDS, nextFrame } from "../frames.js";
import { showChat } from "../hud/chat.js";
import { addToFeed, showEvents } from "../hud/feed.js";
import { showScreen, showWithoutMatch } from "../hud/screens.js";
import { showStandings } from "../hud/standings.js";
import { showStatus } from "../hud/status.js";
import { forgetLink } from "../link.js";
import { Roster } from "../roster.js";
import { Spectator } from "../spectator.js";
import { ReplayControls } from "./controls.js";
import { ReplayPlayer } from "./player.js";
import { DownloadError, fetchReplay } from "./sources.js";

/** @type {Record<string, string>} */
const END_NOTES = { finished: "", abandoned: "The round stopped here, before it was over." };

/**
 * @param {ReplayPlayer} replayPlayer
 * @param {boolean} isRecording
 * @param {AbortSignal} signal stops the frame loop, and removes every listener
 */
async function runFrames(replayPlayer, isRecording, signal) {
  const { client } = replayPlayer;
  const roster = new Roster();
  const spectator = new Spectator(client, roster, signal);
  const controls = new ReplayControls(replayPlayer.seconds, client.match.tickRate, signal);
  const unfinished = isRecording
    ? "This round is still being played. Reload to see more."
    : "The recording is cut off here.";
  const end = {
    seconds: replayPlayer.seconds,
    note: Object.hasOwn(END_NOTES, replayPlayer.ending) ? END_NOTES[replayPlayer.ending] : unfinished,
  };
  // Returns the focus to the canvas after a click, so that Space controls the replay and not the button.
  const refocus = (/** @type {MouseEvent} */ { detail, target }) =>
    detail > 0 && target instanceof Element && target.closest("button") && byId("canvas").focus();
  byId("play").addEventListener("click", refocus, { signal });

  for (let renderer, last = await nextFrame(); ; ) {
    const now = await nextFrame();
    const elapsed = Math.min(now - last, MAX_FRAME_SECONDS);
    last = now;
    const hasJumped = controls.advance(elapsed);
    const wanted = controls.position;
    const position = await replayPlayer.goTo(wanted, !hasJumped);
    if (signal.aborted) return;
    if (hasJumped || !renderer) {
      renderer = new Renderer(client); // discards the effects and the camera position from before the seek
      for (const id of ["feed", "chat-log"]) byId(id).replaceChildren();
    }
    if (position !== wanted) controls.settleAt(position);
    if (position > wanted) addToFeed("Skipped a damaged part of the recording");
    if (position < wanted) Object.assign(end, { seconds: position, note: "The rest of the recording is damaged." });

    roster.update(client);
    renderer.playbackRate = controls.playbackRate;
    renderer.render(spectator.update(), elapsed, false);
    showStatus(client);
    showStandings(client, roster);
    showScreen(client, roster, true);
    showEvents(client);
    showChat(client, roster);
    controls.show(position);
    setText(byId("replay-note"), position === end.seconds ? end.note : "");
  }
}

/**
 * Tries again for as long as the viewer asks it to.
 * @param {File | string} source
 * @param {AbortController} controller
 */
async function download(source, controller) {
  const { signal } = controller;
  for (;;) {
    const cancel = { label: "Cancel", act: () => controller.abort() };
    showWithoutMatch({ id: "waiting", title: "Opening the replay…", action: cancel });
    try {
      return await fetchReplay(source, signal);
    } catch (error) {
      if (signal.aborted || !(error instanceof DownloadError)) throw error;
      await new Promise((resolve) => {
        const action = { label: "Try again", act: () => resolve(undefined) };
        showWithoutMatch({ id: "failed", title: "The replay did not download", note: error.message, action });
        signal.addEventListener("abort", resolve);
      });
    }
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
  try {
    const { blob, isRecording } = await download(source, controller);
    await runFrames(await ReplayPlayer.open(blob), isRecording, signal);
    return { next };
  } catch (error) {
    const name = source instanceof File ? source.name : "That replay";
    return signal.aborted ? { next } : { errorText: `${name}: ${error instanceof Error ? error.message : error}.` };
  } finally {
    if (signal.aborted) forgetLink(); // after a failure, a reload tries again
    controller.abort();
    showReplayUi(false);
    document.title = "Tickbox";
  }
}
