// Parses one reading of /metrics, and computes rates and quantiles between two readings.

export class Reading {
  /** @type {Map<string, { labels: Record<string, string>, value: number }[]>} */
  #samples = new Map();
  atMs = performance.now();

  /**
   * @param {string} text in Prometheus' format
   * @param {number} dateMs by the server's clock, since 1970
   */
  constructor(text, dateMs) {
    this.dateMs = dateMs;
    for (const [, name, pairs = "", value] of text.matchAll(/^(\w+)(?:\{([^\n]*)\})? (\S+)$/gm)) {
      /** @type {Record<string, string>} */
      const labels = {};
      for (const [, key, escaped] of pairs.matchAll(/(\w+)="((?:[^"\\]|\\.)*)"/g)) {
        labels[key] = escaped.replace(/\\(.)/g, (_, letter) => (letter === "n" ? "\n" : letter));
      }
      this.#samples.set(name, [...this.samples(name), { labels, value: Number(value) }]);
    }
  }

  /** @param {string} name */
  samples(name) {
    return this.#samples.get(name) ?? [];
  }

  /** @param {string} name */
  value(name) {
    return this.samples(name)[0]?.value ?? 0;
  }
}

export class Interval {
  /**
   * @param {Reading} start
   * @param {Reading} end
   */
  constructor(start, end) {
    this.start = start;
    this.end = end;
  }

  /** @param {string} counter */
  increase(counter) {
    return this.end.value(counter) - this.start.value(counter);
  }

  /** @param {string} counter */
  perSecond(counter) {
    return (this.increase(counter) * 1000) / (this.end.atMs - this.start.atMs);
  }

  /**
   * @param {string} part
   * @param {string} whole
   */
  ratio(part, whole) {
    return this.increase(whole) > 0 ? this.increase(part) / this.increase(whole) : 0;
  }

  /** @param {string} histogram */
  mean(histogram) {
    return this.ratio(`${histogram}_sum`, `${histogram}_count`);
  }

  /**
   * Estimates a quantile as Prometheus does, assuming that values are spread evenly within each bucket.
   * @param {string} histogram
   * @param {number} share
   */
  quantile(histogram, share) {
    const rank = share * this.increase(`${histogram}_count`);
    const before = this.start.samples(`${histogram}_bucket`);
    let [floor, below] = [0, 0];
    for (const [index, { labels, value }] of this.end.samples(`${histogram}_bucket`).entries()) {
      const [top, count] = [Number(labels.le), value - before[index].value];
      if (rank === 0 || labels.le === "+Inf") break;
      if (count >= rank) return floor + ((top - floor) * (rank - below)) / (count - below);
      [floor, below] = [top, count];
    }
    return floor;
  }
}
