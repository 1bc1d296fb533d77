// Plays a game in Phaser, in the art that its server has: index.html?server=http://127.0.0.1:7780&name=Ada
import * as Phaser from "phaser";
import { connect } from "tickbox";

const query = new URLSearchParams(location.search);
const server = query.get("server") ?? "http://127.0.0.1:7780";
const client = await connect({ url: `${server.replace(/^http/, "ws")}/play`, name: query.get("name") ?? "Phaser" });
const index = await (await fetch(`${server}/art/index.json?v=${client.match.art}`)).json();

class Level extends Phaser.Scene {
  init() {
    this.level = index.levels.find(({ name }) => name === client.match.level);
    this.sprites = new Map();
  }

  preload() {
    this.load.setBaseURL(`${server}/art/`).setCORS("anonymous");
    this.load.tilemapTiledJSON(this.level.name, this.level.map);
    for (const path of index.images) this.load.image(path, path);
  }

  create() {
    const map = this.make.tilemap({ key: this.level.name });
    this.tilesets = this.cache.tilemap.get(this.level.name).data.tilesets;
    const sheets = this.tilesets.flatMap(({ name, image }) => (image ? map.addTilesetImage(name, image) : []));
    for (const layer of map.layers.keys()) map.createLayer(layer, sheets).setDepth(-1000);
    const scenery = map.objects.flatMap(({ objects }) => objects);
    for (const { gid, x, y, width, height, flippedHorizontal, flippedVertical } of scenery) {
      const image = this.add.image(x, y, ...this.textureOf(gid)).setOrigin(0, 1).setDepth(-1000);
      image.setDisplaySize(width, height).setFlip(flippedHorizontal, flippedVertical);
    }
    this.keys = this.input.keyboard.createCursorKeys();
    const { x, y, w, h } = client.match;
    this.cameras.main.setBounds(x, y, w, h);
  }

  update() {
    const { left, right, up, down, space, shift } = this.keys;
    client.move(right.isDown - left.isDown, down.isDown - up.isDown);
    client.button("jump", space.isDown);
    client.button("dash", shift.isDown);
    if (client.update() === "closed") return this.close();
    if (client.match.level !== this.level.name) return this.scene.restart();

    const before = this.sprites;
    this.sprites = new Map();
    for (const entity of client.entities) {
      const key = entity.predictedId || entity.id;
      const sprite = before.get(key) ?? this.spriteFor(entity);
      sprite.setPosition(entity.x + entity.w / 2, entity.y + entity.h / 2).setRotation(entity.angle);
      sprite.setVisible(entity.visible && entity.alive).setDepth(entity.isPlayer ? 1000 : entity.priority);
      if (entity.isYou) this.cameras.main.centerOn(sprite.x, sprite.y);
      this.sprites.set(key, sprite);
      before.delete(key);
    }
    for (const sprite of before.values()) sprite.destroy();
  }

  /** A tile's texture and frame. */
  textureOf(gid) {
    const tileset = this.tilesets.findLast(({ firstgid }) => firstgid <= gid);
    const { firstgid, image, tiles, columns, margin, spacing, tilewidth, tileheight } = tileset;
    const id = gid - firstgid;
    if (!image) return [tiles.find((tile) => tile.id === id).image];
    const corner = [(id % columns) * (tilewidth + spacing), Math.floor(id / columns) * (tileheight + spacing)];
    this.textures.get(image).add(`tile ${id}`, 0, margin + corner[0], margin + corner[1], tilewidth, tileheight);
    this.textures.get(image).firstFrame = "__BASE"; // the tile layers draw from the whole image
    return [image, `tile ${id}`];
  }

  /** Its kind's tile, or else a box. */
  spriteFor({ kind, w, h, color, isYou }) {
    const { gid, tint, stretch } = this.level.sprites[kind] ?? {};
    if (!gid) return this.add.rectangle(0, 0, w, h, color < 0 ? 0x8f9fd6 : color);
    const image = this.add.image(0, 0, ...this.textureOf(gid));
    if (stretch || w > image.width || h > image.height) image.setDisplaySize(w, h);
    return tint ? image.setTint(isYou ? 0x5ad1e6 : 0xff9f5b) : image;
  }

  close() {
    document.body.textContent = client.reason;
    this.game.destroy(true);
  }
}

const scale = { mode: Phaser.Scale.RESIZE };
export const game = new Phaser.Game({ scene: Level, scale, pixelArt: true, audio: { noAudio: true }, banner: false });
