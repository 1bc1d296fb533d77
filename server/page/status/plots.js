// Plots of the last five minutes. The server keeps no history, so they begin when the page opens.
/** @import { Interval } from "./reading.js" */
import { byId, make, setText, tinted } from "../dom.js";
import { bytesPerSecond, count, duration, milliseconds, percent } from "./units.js";

const [SHORTEST_MS, LONGEST_MS] = [60_000, 300_000];
const COLORS = ["var(--accent)", "var(--gold)"];

/**
 * @typedef {object} PlotSpec
 * @property {string} title
 * @property {(value: number) => string} unit
 * @property {number} minTop so that noise on an idle server does not fill the plot
 * @property {Record<string, (interval: Interval) => number>} lines
 */

/** @type {PlotSpec[]} */
const PLOT_SPECS = [
  {
    title: "Tick time", unit: milliseconds, minTop: 0.0002,
    lines: {
      "Mean": (interval) => interval.mean("tickbox_tick_seconds"),
      "99th percentile": (interval) => interval.quantile("tickbox_tick_seconds", 0.99),
    },
  },
  {
    title: "Traffic", unit: bytesPerSecond, minTop: 2000,
    lines: {
      Sent: (interval) => interval.perSecond("tickbox_sent_bytes_total"),
      Received: (interval) => interval.perSecond("tickbox_received_bytes_total"),
    },
  },
  {
    title: "People", unit: count, minTop: 4,
    lines: {
      Players: ({ end }) => end.value("tickbox_players"),
      Spectators: ({ end }) => end.value("tickbox_spectators"),
    },
  },
  {
    title: "Delivery", unit: percent, minTop: 0.02,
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

/** Rounds up to a round number whose half is also round. @param {number} value */
function roundUp(value) {
  const decade = 10 ** Math.floor(Math.log10(value));
  return decade * ([1, 2, 4, 6, 8].find((step) => step * decade >= value) ?? 10);
}

class Plot {
  /** @type {{ fromMs: number, atMs: number, values: number[] }[]} */
  #points = [];
  #scale = [make("span", ""), make("span", ""), make("span", "")];
  #since = make("span", "");
  #spec;
  #lines;

  /** @param {PlotSpec} spec */
  constructor(spec) {
    this.#spec = spec;
    this.#lines = Object.keys(spec.lines).map((name, index) => {
      const [latest, path] = [make("b", ""), makeShape("path", { class: "line" })];
      path.style.setProperty("--color", COLORS[index]);
      return { latest, path, key: make("span", "key", tinted(make("i", "dot"), COLORS[index]), name, latest) };
    });
    const picture = makeShape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" });
    picture.append(makeShape("path", { class: "rules", d: "M0 0H100M0 50H100M0 100H100" }));
    picture.append(...this.#lines.map((line) => line.path).reverse());
    const caption = make("figcaption", "", make("h2", "", spec.title), ...this.#lines.map((line) => line.key));
    const span = make("div", "span", this.#since, make("span", "", "now"));
    byId("plots").append(make("figure", "card plot", caption, make("div", "scale", ...this.#scale), picture, span));
    this.#draw(Date.now());
  }

  /** @param {Interval} interval */
  add(interval) {
    const { lines, unit } = this.#spec;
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
    const top = roundUp(Math.max(this.#spec.minTop, ...points.flatMap((point) => point.values)));
    this.#scale.forEach((label, index) => setText(label, this.#spec.unit(top * (1 - index / 2))));
    setText(this.#since, `${duration(spanMs / 1000)} ago`);
    this.#lines.forEach(({ path }, line) => {
      const steps = points.map(({ fromMs, atMs, values }, index) => {
        const point = `${100 - (100 * (nowMs - atMs)) / spanMs} ${100 - (100 * values[line]) / top}`;
        return fromMs === points[index - 1]?.atMs ? `L${point}` : `M${point}h0`; // a gap for missed readings
      });
      path.setAttribute("d", steps.join(""));
    });
  }
}

const plots = PLOT_SPECS.map((spec) => new Plot(spec));

/** @param {Interval} interval */
export function extendPlots(interval) {
  for (const plot of plots) plot.add(interval);
}
