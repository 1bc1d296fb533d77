// Draws a map's tile, object and image layers.
/** @import { Box, Context } from "../shapes.js" */
/** @import { Images, Tiles } from "./tiles.js" */
/** @import { Cells, Layer, TiledMap } from "./types.js" */
import { BoxIndex } from "../box-index.js";
import { ChunkCache } from "../chunk-cache.js";
import { centreOf, grow } from "../shapes.js";
import { FLIPPED_DIAGONALLY, cutOut, drawPicture } from "./tiles.js";

/** One tile, as drawn. The box is turned by `turn` about the point `pivot`, if it has those. */
/** @typedef {Box & { gid: number, turn?: number, pivot?: { x: number, y: number } }} Stamp */
/** @typedef {(area: Box) => Stamp[]} StampFinder those of one layer in or near an area, in drawing order */
/** @typedef {(ctx: Context, shown: Box) => void} Pass */

/**
 * @param {TiledMap} map
 * @param {Tiles} tiles
 * @param {Layer} layer
 * @returns {StampFinder}
 */
function findCells({ tilewidth, tileheight, renderorder }, tiles, layer) {
  const blocks = layer.chunks ?? [/** @type {Cells} */ (layer)];
  const index = new BoxIndex(blocks.map((block) => ({ ...block, w: block.width, h: block.height })));
  const across = renderorder.startsWith("left") ? -1 : 1;
  const down = renderorder.endsWith("up") ? -1 : 1;

  /** @param {{ gid: number, column: number, row: number }} cell a tile stands on its bottom-left corner */
  function stampOf({ gid, column, row }) {
    const [picture, tileset] = [tiles.picture(gid, ""), tiles.tilesetOf(gid)];
    if (!picture || !tileset) return [];
    const size = tileset.tilerendersize === "grid" ? [tilewidth, tileheight] : [picture.width, picture.height];
    const [w, h] = gid & FLIPPED_DIAGONALLY ? size.reverse() : size;
    const { x, y } = tileset.tileoffset ?? { x: 0, y: 0 };
    return { gid, x: column * tilewidth + x, y: (row + 1) * tileheight - h + y, w, h };
  }

  return (area) => {
    const near = grow(area, tiles.reach);
    const [left, right] = [near.x, near.x + near.w].map((x) => Math.floor(x / tilewidth));
    const [top, bottom] = [near.y, near.y + near.h].map((y) => Math.floor(y / tileheight));
    const cells = [];
    for (const { x, y, w, h, data } of index.within({ x: left, y: top, w: right - left, h: bottom - top })) {
      for (let row = Math.max(top, y); row <= bottom && row < y + h; row++) {
        for (let column = Math.max(left, x); column <= right && column < x + w; column++) {
          const gid = data[(row - y) * w + column - x];
          if (gid) cells.push({ gid, column, row });
        }
      }
    }
    return cells.sort((a, b) => down * (a.row - b.row) || across * (a.column - b.column)).flatMap(stampOf);
  };
}

/**
 * @param {Tiles} tiles
 * @param {Layer} layer
 * @returns {StampFinder}
 */
function findObjects(tiles, { objects = [], draworder }) {
  const inOrder = draworder === "index" ? objects : [...objects].sort((a, b) => a.y - b.y);
  const bounded = inOrder.map(({ gid, x, y, width, height, rotation }, order) => {
    const [picture, tileset] = [tiles.picture(gid, ""), tiles.tilesetOf(gid)];
    const [w, h] = [width || (picture?.width ?? 0), height || (picture?.height ?? 0)];
    const alignment = tileset?.objectalignment?.replace("unspecified", "") || "bottomleft";
    const left = alignment.endsWith("left") ? 0 : alignment.endsWith("right") ? w : w / 2;
    const top = alignment.startsWith("top") ? 0 : alignment.startsWith("bottom") ? h : h / 2;
    const offset = tileset?.tileoffset ?? { x: 0, y: 0 };
    const box = { x: x - left + offset.x, y: y - top + offset.y, w, h };
    const stamp = { ...box, gid, turn: (rotation * Math.PI) / 180, pivot: { x, y } };
    return { ...grow(box, rotation ? Math.hypot(w, h) : 0), order, stamp };
  });
  const index = new BoxIndex(bounded);
  return (area) => index.within(area).sort((a, b) => a.order - b.order).map(({ stamp }) => stamp);
}

/**
 * Each edge lands on a whole device pixel, so that no seam shows between tiles at any zoom.
 * @param {Context} ctx
 * @param {Tiles} tiles
 * @param {Layer} layer
 * @param {Stamp[]} stamps
 */
function drawStamps(ctx, tiles, layer, stamps) {
  const { a: zoom, e, f } = ctx.getTransform();
  const toX = (/** @type {number} */ x) => Math.round((x + layer.offsetx) * zoom) + e;
  const toY = (/** @type {number} */ y) => Math.round((y + layer.offsety) * zoom) + f;
  ctx.save();
  ctx.globalAlpha = layer.opacity;
  for (const { gid, x, y, w, h, turn, pivot } of stamps) {
    const picture = tiles.picture(gid, layer.tintcolor ?? "");
    if (!picture) continue;
    ctx.resetTransform();
    if (turn && pivot) {
      ctx.translate(toX(pivot.x), toY(pivot.y));
      ctx.rotate(turn);
      ctx.translate(-toX(pivot.x), -toY(pivot.y));
    }
    ctx.imageSmoothingEnabled = w * zoom < picture.width;
    drawPicture(ctx, picture, gid, { x: toX(x), y: toY(y), w: toX(x + w) - toX(x), h: toY(y + h) - toY(y) });
  }
  ctx.restore();
}

/**
 * @param {TiledMap} map
 * @param {Tiles} tiles
 * @param {Layer[]} layers that move together, and so share one cache
 * @returns {Pass}
 */
function tilePass(map, tiles, layers) {
  const finders = layers.map((layer) => (layer.objects ? findObjects(tiles, layer) : findCells(map, tiles, layer)));
  const cache = new ChunkCache((area) => {
    const found = layers.map(({ offsetx, offsety }, at) =>
      finders[at]({ ...area, x: area.x - offsetx, y: area.y - offsety }));
    if (found.every((stamps) => !stamps.length)) return undefined;
    return (ctx) => {
      tiles.nextChange = Infinity;
      layers.forEach((layer, at) => drawStamps(ctx, tiles, layer, found[at]));
      return tiles.nextChange;
    };
  });
  return (ctx) => cache.draw(ctx, tiles.time);
}

/**
 * @param {Images} images
 * @param {Layer} layer
 * @returns {Pass}
 */
function imagePass(images, layer) {
  const picture = cutOut(images, layer, {}, layer.tintcolor ?? "");
  return (ctx, shown) => {
    if (!picture) return;
    const [x, w] = layer.repeatx ? [shown.x - layer.offsetx, shown.w] : [0, picture.width];
    const [y, h] = layer.repeaty ? [shown.y - layer.offsety, shown.h] : [0, picture.height];
    ctx.translate(layer.offsetx, layer.offsety);
    ctx.globalAlpha = layer.opacity;
    ctx.imageSmoothingEnabled = ctx.getTransform().a < 1;
    ctx.fillStyle = ctx.createPattern(picture, "repeat") ?? "transparent";
    ctx.fillRect(x, y, w, h);
  };
}

/**
 * @param {Layer} a
 * @param {Layer} b
 */
function canShareCache(a, b) {
  return !a.image && !b.image && a.parallaxx === b.parallaxx && a.parallaxy === b.parallaxy;
}

/**
 * Returns a function that draws some of a map's layers.
 * @param {{ map: TiledMap, tiles: Tiles, images: Images }} level
 * @param {Layer[]} layers
 * @returns {Pass}
 */
export function prepareLayers({ map, tiles, images }, layers) {
  /** @type {Layer[][]} */
  const groups = [];
  for (const layer of layers) {
    const last = groups.at(-1);
    if (last && canShareCache(last[0], layer)) last.push(layer);
    else groups.push([layer]);
  }
  const passes = groups.map((group) => (group[0].image ? imagePass(images, group[0]) : tilePass(map, tiles, group)));
  return (ctx, shown) => {
    const centre = centreOf(shown);
    passes.forEach((pass, at) => {
      const x = (centre.x - (map.parallaxoriginx ?? 0)) * (1 - groups[at][0].parallaxx);
      const y = (centre.y - (map.parallaxoriginy ?? 0)) * (1 - groups[at][0].parallaxy);
      ctx.save();
      ctx.translate(x, y);
      pass(ctx, { ...shown, x: shown.x - x, y: shown.y - y });
      ctx.restore();
    });
  };
}
