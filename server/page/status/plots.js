// Plots of the last five minutes. The server keeps no history, so they begin when the page opens.
/** @import { Interval } from "./reading.js" */
import { byId, make, setText, tinted } from "../dom.js";
import { bytesASecond, count, duration, milliseconds, percent } from "./units.js";

const [SHORTEST_MS, LONGEST_MS] = [60_000, 300_000];
const COLORS = ["var(--accent)", "var(--gold)"];

/**
 * @typedef {object} Subject
 * @property {string} title
 * @property {(value: number) => string} unit
 * @property {number} leastTop so that noise on an idle server does not fill the plot
 * @property {Record<string, (interval: Interval) => number>} lines
 */

/** @type {Subject[]} */
const SUBJECTS = [
  {
    title: "Tick time", unit: milliseconds, leastTop: 0.0002,
    lines: {
      "Mean": (interval) => interval.mean("tickbox_tick_seconds"),
      "99th percentile": (interval) => interval.quantile("tickbox_tick_seconds", 0.99),
    },
  },
  {
    title: "Traffic", unit: bytesASecond, leastTop: 2000,
    lines: {
      Sent: (interval) => interval.aSecond("tickbox_sent_bytes_total"),
      Received: (interval) => interval.aSecond("tickbox_received_bytes_total"),
    },
  },
  {
    title: "People", unit: count, leastTop: 4,
    lines: {
      Players: ({ end }) => end.value("tickbox_players"),
      Spectators: ({ end }) => end.value("tickbox_spectators"),
    },
  },
  {
    title: "Delivery", unit: percent, leastTop: 0.02,
    lines: {
      "Snapshots lost": (interval) => interval.ratio("tickbox_snapshots_lost_total", "tickbox_snapshots_sent_total"),
      "Inputs late": (interval) => interval.ratio("tickbox_late_inputs_total", "tickbox_inputs_total"),
    },
  },
];

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function makeShape(tag, attributes) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

/** A round number, no smaller, whose half is round too. @param {number} value */
function roundUp(value) {
  const decade = 10 ** Math.floor(Math.log10(value));
  return decade * ([1, 2, 4, 6, 8].find((step) => step * decade >= value) ?? 10);
}

class Plot {
  /** @type {{ fromMs: number, atMs: number, values: number[] }[]} */
  #points = [];
  #scale = [make("span", ""), make("span", ""), make("span", "")];
  #since = make("span", "");
  #subject;
  #lines;

  /** @param {Subject} subject */
  constructor(subject) {
    this.#subject = subject;
    this.#lines = Object.keys(subject.lines).map((name, index) => {
      const [latest, path] = [make("b", ""), makeShape("path", { class: "line" })];
      path.style.setProperty("--color", COLORS[index]);
      return { latest, path, key: make("span", "key", tinted(make("i", "dot"), COLORS[index]), name, latest) };
    });
    const picture = makeShape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" });
    picture.append(makeShape("path", { class: "rules", d: "M0 0H100M0 50H100M0 100H100" }));
    picture.append(...this.#lines.map((line) => line.path).reverse());
    const caption = make("figcaption", "", make("h2", "", subject.title), ...this.#lines.map((line) => line.key));
    const span = make("div", "span", this.#since, make("span", "", "now"));
    byId("plots").append(make("figure", "card plot", caption, make("div", "scale", ...this.#scale), picture, span));
    this.#draw(Date.now());
  }

  /** @param {Interval} interval */
  add(interval) {
    const { lines, unit } = this.#subject;
    const atMs = interval.end.atMs;
    const values = Object.values(lines).map((measure) => measure(interval));
    this.#points = this.#points.filter((point) => point.atMs >= atMs - LONGEST_MS);
    this.#points.push({ fromMs: interval.start.atMs, atMs, values });
    this.#lines.forEach((line, index) => setText(line.latest, unit(values[index])));
    this.#draw(atMs);
  }

  /** @param {number} nowMs */
  #draw(nowMs) {
    const points = this.#points;
    const spanMs = Math.max(SHORTEST_MS, nowMs - (points[0]?.atMs ?? nowMs));
    const top = roundUp(Math.max(this.#subject.leastTop, ...points.flatMap((point) => point.values)));
    this.#scale.forEach((label, index) => setText(label, this.#subject.unit(top * (1 - index / 2))));
    setText(this.#since, `${duration(spanMs / 1000)} ago`);
    this.#lines.forEach(({ path }, line) => {
      const steps = points.map(({ fromMs, atMs, values }, index) => {
        const place = `${100 - (100 * (nowMs - atMs)) / spanMs} ${100 - (100 * values[line]) / top}`;
        return fromMs === points[index - 1]?.atMs ? `L${place}` : `M${place}h0`; // a gap while it was silent
      });
      path.setAttribute("d", steps.join(""));
    });
  }
}

const plots = SUBJECTS.map((subject) => new Plot(subject));

/** @param {Interval} interval */
export function extendPlots(interval) {
  for (const plot of plots) plot.add(interval);
}
