// What an operator can do from the page. Each asks first, and then says how it went.
import { confirm } from "../confirm.js";
import { byId, make, setText } from "../dom.js";
import { callApi, explain } from "./api.js";

/** @typedef {{ verb: string, subject: string, detail: string, path: string, done: string }} Action */

/** @type {Record<string, { detail: string, done: string }>} */
const ON_A_MATCH = {
  Pause: { detail: "Its players cannot resume it. It stays paused until you do.", done: "paused" },
  Resume: { detail: "Play goes on at once.", done: "resumed" },
  End: { detail: "Everyone in it is disconnected, and the round has no result.", done: "ended" },
};

/** @param {Action} action */
async function perform({ verb, subject, detail, path, done }) {
  if (!(await confirm({ question: `${verb} ${subject}?`, detail, verb }))) return;
  const failure = `Could not ${verb.toLowerCase()} ${subject}.`;
  const outcome = await callApi(path, "POST").then(() => done, (error) => `${failure} ${explain(error)}`);
  for (const id of ["outcome", "roster-outcome"]) setText(byId(id), outcome);
}

/** @param {Action} action */
function buttonFor(action) {
  const button = make("button", "admin", action.verb);
  button.ariaLabel = `${action.verb} ${action.subject}`;
  button.addEventListener("click", () => void perform(action));
  return button;
}

/**
 * @param {string} verb "Pause", "Resume" or "End"
 * @param {string} code
 */
export function matchButton(verb, code) {
  const { detail, done } = ON_A_MATCH[verb];
  const path = `matches/${code}/${verb.toLowerCase()}`;
  return buttonFor({ verb, subject: `match ${code}`, detail, path, done: `Match ${code} was ${done}.` });
}

/** @param {{ id: number, name: string, match: string }} player */
export function kickButton({ id, name, match }) {
  const detail = `Player ${id} loses their seat in match ${match}, and is told why. They can join again.`;
  const path = `matches/${match}/players/${id}/kick`;
  return buttonFor({ verb: "Kick", subject: name, detail, path, done: `${name} was kicked.` });
}

export function serverButtons() {
  const subject = "the server";
  const restart = "It starts again from the program and the game on its disk. Players come back by themselves.";
  const drain = "It takes no new players, lets the running rounds finish, and then stops. This cannot be undone.";
  return [
    buttonFor({ verb: "Restart", subject, detail: restart, path: "restart", done: "A restart was asked for." }),
    buttonFor({ verb: "Drain", subject, detail: drain, path: "drain", done: "The server is draining." }),
  ];
}
