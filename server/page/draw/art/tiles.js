// Turns a map's gids into pictures, and draws those with their flips.
/** @import { Box, Context } from "../shapes.js" */
/** @import { Pictured, Tile, Tileset } from "./types.js" */

export const FLIPPED_ACROSS = 0x80000000;
const FLIPPED_DOWN = 0x40000000;
export const FLIPPED_DIAGONALLY = 0x20000000;
const ID_MASK = 0x0fffffff;
const MAX_PICTURES = 16384; // rules may change a tint at every tick

/** @typedef {Map<string, HTMLImageElement>} Images by path */

/** @param {string} color as Tiled writes it: #rrggbb or #aarrggbb */
export function cssColor(color) {
  return color.length === 9 ? `#${color.slice(3)}${color.slice(1, 3)}` : color;
}

/**
 * @param {Context} ctx
 * @param {string | undefined} transparent
 * @param {string} tint
 */
function recolor(ctx, transparent, tint) {
  const pixels = ctx.getImageData(0, 0, ctx.canvas.width, ctx.canvas.height);
  const { data } = pixels;
  const key = transparent ? parseInt(transparent.slice(-6), 16) : -1;
  const factors = (`${cssColor(tint || "#ffffff")}ff`.match(/\w\w/g) ?? []).map((pair) => parseInt(pair, 16) / 255);
  for (let at = 0; at < data.length; at += 4) {
    if (((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]) === key) data[at + 3] = 0;
    for (let channel = 0; channel < 4; channel++) data[at + channel] *= factors[channel];
  }
  ctx.putImageData(pixels, 0, 0);
}

/**
 * Copies part of an image to a canvas of its own, where scaling cannot blend its neighbours into it.
 * @param {Images} images
 * @param {Pictured} source
 * @param {Partial<Box>} part
 * @param {string} tint or ""
 */
export function cutOut(images, source, part, tint) {
  const image = images.get(source.image ?? "");
  if (!image) return undefined;
  const [width, height] = [Math.min(part.w ?? Infinity, image.width), Math.min(part.h ?? Infinity, image.height)];
  if (!(width >= 1 && height >= 1)) return undefined;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const ctx = /** @type {Context} */ (canvas.getContext("2d"));
  ctx.drawImage(image, -(part.x ?? 0), -(part.y ?? 0));
  if (tint || source.transparentcolor) recolor(ctx, source.transparentcolor, tint);
  return canvas;
}

/**
 * Fills a box with a picture. Enlarged pixels stay square.
 * @param {Context} ctx
 * @param {HTMLCanvasElement} picture
 * @param {number} flips a gid's
 * @param {Box} box
 */
export function drawPicture(ctx, picture, flips, { x, y, w, h }) {
  if (!(flips & ~ID_MASK)) {
    ctx.drawImage(picture, x, y, w, h);
    return;
  }
  const across = flips & FLIPPED_ACROSS ? -w : w;
  const down = flips & FLIPPED_DOWN ? -h : h;
  ctx.save();
  if (flips & FLIPPED_DIAGONALLY) ctx.transform(0, down, across, 0, x + w / 2, y + h / 2);
  else ctx.transform(across, 0, 0, down, x + w / 2, y + h / 2);
  ctx.drawImage(picture, -0.5, -0.5, 1, 1);
  ctx.restore();
}

export class Tiles {
  /** The animation clock, in milliseconds. */
  time = 0;
  /** The earliest time at which a picture given since this was last reset will change. */
  nextChange = Infinity;
  /** How far any tile reaches from the corner that it stands on. */
  reach = 0;
  #images;
  /** Last first. */
  #tilesets;
  /** Those that have an image or an animation of their own, by id. @type {Map<number, Tile>} */
  #described = new Map();
  /** @type {Map<number | string, HTMLCanvasElement | undefined>} */
  #pictures = new Map();

  /**
   * @param {Tileset[]} tilesets
   * @param {Images} images
   */
  constructor(tilesets, images) {
    this.#images = images;
    this.#tilesets = [...tilesets].sort((a, b) => b.firstgid - a.firstgid);
    for (const { firstgid, tilewidth, tileheight, tileoffset: { x, y } = { x: 0, y: 0 }, tiles = [] } of tilesets) {
      let side = Math.max(tilewidth, tileheight);
      for (const tile of tiles) {
        this.#described.set(firstgid + tile.id, tile);
        const image = images.get(tile.image ?? "");
        if (image) side = Math.max(side, image.width, image.height);
      }
      this.reach = Math.max(this.reach, side + Math.max(Math.abs(x), Math.abs(y)));
    }
  }

  /** @param {number} gid */
  tilesetOf(gid) {
    return this.#tilesets.find(({ firstgid }) => firstgid <= (gid & ID_MASK));
  }

  /**
   * The tile as it looks at `time`, or undefined if its image is missing.
   * @param {number} gid
   * @param {string} tint or ""
   */
  picture(gid, tint) {
    const id = this.#frameOf(gid & ID_MASK);
    const key = tint ? `${id}${tint}` : id;
    if (!this.#pictures.has(key)) {
      if (this.#pictures.size >= MAX_PICTURES) this.#pictures.clear();
      this.#pictures.set(key, this.#cut(id, tint));
    }
    return this.#pictures.get(key);
  }

  /** @param {number} id */
  #frameOf(id) {
    const frames = this.#described.get(id)?.animation;
    if (!frames) return id;
    let left = -(this.time % frames.reduce((sum, { duration }) => sum + duration, 0));
    const frame = frames.find(({ duration }) => (left += duration) > 0);
    if (frame) this.nextChange = Math.min(this.nextChange, this.time + left);
    return (this.tilesetOf(id)?.firstgid ?? 0) + (frame ?? frames[0]).tileid;
  }

  /**
   * @param {number} id
   * @param {string} tint
   */
  #cut(id, tint) {
    const tile = this.#described.get(id);
    if (tile?.image) return cutOut(this.#images, tile, { ...tile, w: tile.width, h: tile.height }, tint);
    const tileset = this.tilesetOf(id);
    if (!tileset) return undefined;
    const { firstgid, tilewidth: w, tileheight: h, margin, spacing } = tileset;
    const imageWidth = this.#images.get(tileset.image ?? "")?.width ?? 0;
    const columns = tileset.columns || Math.floor((imageWidth - margin + spacing) / (w + spacing));
    const [column, row] = [(id - firstgid) % columns, Math.floor((id - firstgid) / columns)];
    const part = { x: margin + column * (w + spacing), y: margin + row * (h + spacing), w, h };
    return cutOut(this.#images, tileset, part, tint);
  }
}
