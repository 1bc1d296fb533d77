// The network overlay: connection statistics, and sliders that add lag and loss.
/** @import { Client, Stats } from "../sdk/index.js" */
import { byId, inputById, make, setRows, setText } from "../dom.js";
import { readLink } from "../link.js";

/** @typedef {{ at: number, stats: Stats }} Sample */

const SAMPLE_SECONDS = 0.25;
const SAMPLES_CHARTED = 60;
const SAMPLES_AVERAGED = 12;
const CHART = { w: 100, h: 30, minMs: 100 };

/**
 * @param {Sample} first
 * @param {Sample} last
 */
function figuresBetween(first, last) {
  /** @param {keyof Stats} key */
  const gained = (key) => last.stats[key] - first.stats[key];
  /** @param {keyof Stats} key */
  const rate = (key) => `${(gained(key) / 1000 / (last.at - first.at || 1)).toFixed(1)} kB/s`;
  const loss = gained("snapshotsMissed") / (gained("snapshots") + gained("snapshotsMissed") || 1);
  return [
    // The round trip is measured from inputs, and a spectator sends none.
    ["Round trip", last.stats.roundTripMs ? `${Math.round(last.stats.roundTripMs)} ms` : "–"],
    ["Others drawn behind", `${Math.max(Math.round(last.stats.delayMs), 0)} ms`],
    ["Snapshots lost", `${(100 * loss).toFixed(1)}%`],
    ["Received", rate("bytesReceived")],
    ["Sent", rate("bytesSent")],
    ["Corrections", String(last.stats.corrections)],
    ["Late inputs", String(last.stats.inputsLate)],
  ];
}

/** @param {Client} client */
function predictionNote(client) {
  const [controllerError, misprediction] = [client.controllerError(), client.misprediction()];
  if (controllerError) return `The controller has stopped: ${controllerError}`;
  return misprediction ? `Last mispredicted: ${misprediction}` : "";
}

/** @param {Sample[]} samples */
function chartPoints(samples) {
  const times = samples.map(({ stats }) => stats.roundTripMs);
  const top = 1.2 * Math.max(CHART.minMs, ...times);
  const step = CHART.w / (SAMPLES_CHARTED - 1);
  return times.map((ms, index) => `${CHART.w - (times.length - 1 - index) * step},${CHART.h * (1 - ms / top)}`);
}

export class NetworkOverlay {
  #client;
  #panel = byId("network");
  /** @type {Sample[]} */
  #samples = [];

  /**
   * @param {Client} client
   * @param {AbortSignal} signal
   */
  constructor(client, signal) {
    this.#client = client;
    const { lagMs } = readLink();
    // Lag that was added in one match must not carry over unnoticed to the next.
    inputById("lag").value = String(lagMs);
    inputById("loss").value = "0";
    this.#impair();
    this.#open(lagMs > 0);
    byId("network-toggle").addEventListener("click", () => this.#open(!this.isOpen), { signal });
    this.#panel.addEventListener("input", () => this.#impair(), { signal });
  }

  get isOpen() {
    return !this.#panel.hidden;
  }

  /** @param {number} now in seconds */
  update(now) {
    if (now - (this.#samples.at(-1)?.at ?? -Infinity) < SAMPLE_SECONDS) return;
    const sample = { at: now, stats: this.#client.stats };
    this.#samples = [...this.#samples, sample].slice(-SAMPLES_CHARTED);
    if (!this.isOpen) return;
    const figures = figuresBetween(this.#samples.slice(-SAMPLES_AVERAGED)[0], sample);
    setRows(byId("figures"), figures, ([name, value]) => make("div", "", make("dt", "", name), make("dd", "", value)));
    setText(byId("prediction"), predictionNote(this.#client));
    byId("round-trips").setAttribute("points", chartPoints(this.#samples).join(" "));
  }

  /** @param {boolean} isOpen */
  #open(isOpen) {
    this.#panel.hidden = !isOpen;
    byId("network-toggle").setAttribute("aria-pressed", String(isOpen));
  }

  #impair() {
    const latencyMs = inputById("lag").valueAsNumber;
    const lossPercent = inputById("loss").valueAsNumber;
    this.#client.impair({ latencyMs, lossPercent });
    setText(byId("lag-value"), `${latencyMs} ms`);
    setText(byId("loss-value"), `${lossPercent}%`);
  }
}
