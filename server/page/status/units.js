// Formats the status page's figures with their units.

const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @param {number} value */
export function count(value) {
  return value.toLocaleString("en");
}

/** @param {number} seconds */
export function milliseconds(seconds) {
  return `${THREE_DIGITS.format(seconds * 1000)} ms`;
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(share * 1000) / 10}%`;
}

/** @param {number} value */
export function bytes(value) {
  const power = [1e3, 1e6, 1e9].filter((step) => value >= step * 0.9995).length;
  return `${THREE_DIGITS.format(value / 1000 ** power)} ${["B", "kB", "MB", "GB"][power]}`;
}

/** @param {number} value */
export function bytesPerSecond(value) {
  return `${bytes(value)}/s`;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 120) return `${Math.max(0, Math.round(seconds))} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86400)} days`;
}
