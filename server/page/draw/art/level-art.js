// Fetches a level's art from the server, and keeps the last one for the next match or seek.
/** @import { Match, Shape } from "../../sdk/index.js" */
/** @import { Images } from "./tiles.js" */
/** @import { ArtIndex, LevelEntry, PlainWall, TiledMap } from "./types.js" */
import { prepareLayers } from "./layers.js";
import { Sprites } from "./sprites.js";
import { Tiles, cssColor } from "./tiles.js";

const RETRY_MS = 5000;

/**
 * @param {PlainWall} wall
 * @returns {Shape}
 */
function shapeOf({ type, one_way: oneWay, points }) {
  const [xs, ys] = [0, 1].map((axis) => points.filter((_, at) => at % 2 === axis).sort((a, b) => a - b));
  const box = { x: xs[0], y: ys[0], w: xs[xs.length - 1] - xs[0], h: ys[ys.length - 1] - ys[0] };
  const outline = type.startsWith("poly") ? points : [];
  return { ...box, type, oneWay, visible: true, points: outline, triangles: type === "polygon" ? points : [] };
}

/** @param {TiledMap} map */
function imagePathsOf({ layers, tilesets }) {
  const sources = [...layers, ...tilesets, ...tilesets.flatMap(({ tiles }) => tiles ?? [])];
  return new Set(sources.flatMap(({ image }) => image ?? []));
}

export class LevelArt {
  /**
   * @param {LevelEntry} entry
   * @param {TiledMap} map
   * @param {Images} images
   */
  constructor(entry, map, images) {
    this.tiles = new Tiles(map.tilesets, images);
    this.sprites = new Sprites(this.tiles, entry);
    const level = { map, tiles: this.tiles, images };
    this.drawBelow = prepareLayers(level, map.layers.slice(0, entry.layers_below));
    this.drawAbove = prepareLayers(level, map.layers.slice(entry.layers_below));
    this.background = map.backgroundcolor && cssColor(map.backgroundcolor);
    const isWhole = images.size === imagePathsOf(map).size && map.layers.some((layer) => !layer.objects);
    /** The walls that the art does not show, or undefined if it cannot be trusted to show any. */
    this.plainWalls = isWhole ? entry.plain_walls.map(shapeOf) : undefined;
  }
}

/** @param {Pick<Match, "art" | "level">} match */
async function fetchArt({ art, level }) {
  const addressOf = (/** @type {string} */ path) => `art/${path.split("/").map(encodeURIComponent).join("/")}?v=${art}`;
  const answer = await fetch(addressOf("index.json"));
  if (answer.status === 404) return undefined; // a replay of another game
  /** @type {ArtIndex} */
  const index = await answer.json();
  // Another digest means that the game has changed since this match began.
  const entry = index.digest === art && index.levels.find(({ name }) => name === level);
  if (!entry) return undefined;
  /** @type {TiledMap} */
  const map = await (await fetch(addressOf(entry.map))).json();
  /** @type {Images} */
  const images = new Map();
  const served = [...imagePathsOf(map)].filter((path) => index.images.includes(path));
  await Promise.allSettled(served.map(async (path) => {
    const image = Object.assign(new Image(), { src: addressOf(path) });
    await image.decode();
    images.set(path, image);
  }));
  return new LevelArt(entry, map, images);
}

/** @type {{ key: string, art?: LevelArt }} */
let latest = { key: "" };

/**
 * Undefined until it has arrived, or if there is none.
 * @param {Match} match
 */
export function artOf(match) {
  const key = `${match.art} ${match.level}`;
  if (match.art && key !== latest.key) {
    const wanted = (latest = { key });
    fetchArt(match).then(
      (art) => Object.assign(wanted, { art }),
      () => setTimeout(() => (wanted.key = ""), RETRY_MS),
    );
  }
  return key === latest.key ? latest.art : undefined;
}
