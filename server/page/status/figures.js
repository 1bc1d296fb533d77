// Shows the latest metrics: the server's name, the headline figures, each thread's load, and the refusals.
/** @import { Interval, Reading } from "./reading.js" */
import { byId, make, setRows, setText } from "../dom.js";
import { pluralize, displayName } from "../format.js";
import { bytes, count, duration, milliseconds, percent } from "./units.js";

const BUSY = 0.8;

/** @param {Reading} now */
function showName(now) {
  const { game, version } = now.samples("tickbox_build_info")[0].labels;
  const uptime = duration(now.dateMs / 1000 - now.value("process_start_time_seconds"));
  document.title = `${game} · Tickbox status`;
  setText(byId("game"), game);
  setText(byId("about"), `Tickbox ${version} · ${now.value("tickbox_tick_rate_hertz")} Hz · up ${uptime}`);
}

/**
 * @param {Reading} now
 * @param {Interval} [interval]
 */
function showTiles(now, interval) {
  /** @param {string} name */
  const counter = (name) => count(now.value(`tickbox_${name}`));
  const hasRoundTrips = interval && interval.increase("tickbox_round_trip_seconds_count") > 0;
  const tiles = [
    ["Players", counter("players"), `and ${pluralize(now.value("tickbox_bots"), "bot")}`],
    ["Matches", counter("matches"), `of at most ${counter("max_matches")}`],
    ["Round trip", hasRoundTrips ? milliseconds(interval.mean("tickbox_round_trip_seconds")) : "–", "mean, with waits"],
    ["Overruns", counter("tick_overruns_total"), `${counter("ticks_skipped_total")} ticks skipped`],
    ["CPU", interval ? percent(interval.perSecond("process_cpu_seconds_total")) : "–", "of one core"],
    ["Memory", bytes(now.value("process_resident_memory_bytes")), "resident"],
  ];
  setRows(byId("tiles"), tiles, ([name, figure, note]) =>
    make("div", "card", make("dt", "", name), make("dd", "", make("b", "", figure), make("small", "", note))));
}

/** @param {Reading} now */
function showWorkers(now) {
  setRows(byId("workers"), now.samples("tickbox_worker_load"), ({ labels, value }) => {
    const bar = make("span", value >= BUSY ? "bar busy" : "bar");
    bar.style.setProperty("--share", percent(value));
    return make("li", "", make("span", "", labels.worker), bar, make("b", "", percent(value)));
  });
}

/** @param {Reading} now */
function showRefusals(now) {
  const refusals = now.samples("tickbox_refusals_total").filter(({ value }) => value > 0);
  refusals.sort((a, b) => b.value - a.value);
  byId("no-refusals").hidden = refusals.length > 0;
  setRows(byId("refusals"), refusals, ({ labels, value }) =>
    make("li", "", make("span", "", displayName(labels.reason)), make("b", "", count(value))));
}

/**
 * @param {Reading} now
 * @param {Interval} [interval] since the previous reading
 */
export function showFigures(now, interval) {
  showName(now);
  showTiles(now, interval);
  showWorkers(now);
  showRefusals(now);
}
