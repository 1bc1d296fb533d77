// What one reading says of the server now: its name, the headline figures, threads' load, and refusals.
/** @import { Interval, Reading } from "./reading.js" */
import { byId, make, setRows, setText } from "../dom.js";
import { counted, spaced } from "../words.js";
import { bytes, count, duration, milliseconds, percent } from "./units.js";

const BUSY = 0.8;

/** @param {Reading} now */
function showName(now) {
  const { game, version } = now.samples("tickbox_build_info")[0].labels;
  const uptime = duration(now.atMs / 1000 - now.value("process_start_time_seconds"));
  document.title = `${game} · Tickbox status`;
  setText(byId("game"), game);
  setText(byId("about"), `Tickbox ${version} · ${now.value("tickbox_tick_rate_hertz")} Hz · up ${uptime}`);
}

/**
 * @param {Reading} now
 * @param {Interval} [lately]
 */
function showTiles(now, lately) {
  /** @param {string} name */
  const counter = (name) => count(now.value(`tickbox_${name}`));
  const hasRoundTrips = lately && lately.rise("tickbox_round_trip_seconds_count") > 0;
  const tiles = [
    ["Players", counter("players"), `and ${counted(now.value("tickbox_bots"), "bot")}`],
    ["Matches", counter("matches"), `of at most ${counter("max_matches")}`],
    ["Round trip", hasRoundTrips ? milliseconds(lately.mean("tickbox_round_trip_seconds")) : "–", "mean, with waits"],
    ["Overruns", counter("tick_overruns_total"), `${counter("ticks_skipped_total")} ticks skipped`],
    ["CPU", lately ? percent(lately.aSecond("process_cpu_seconds_total")) : "–", "of one core"],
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
    make("li", "", make("span", "", spaced(labels.reason)), make("b", "", count(value))));
}

/**
 * @param {Reading} now
 * @param {Interval} [lately] since the reading before
 */
export function showFigures(now, lately) {
  showName(now);
  showTiles(now, lately);
  showWorkers(now);
  showRefusals(now);
}
