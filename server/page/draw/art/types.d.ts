// What the server serves under /art/. docs/art.md describes it. A map has Tiled's JSON format.

export interface ArtIndex {
  digest: string;
  images: string[];
  levels: LevelEntry[];
}

export interface LevelEntry {
  name: string;
  map: string;
  layers_below: number;
  sprites: Record<string, Sprite>;
  placed: Record<string, number>;
  plain_walls: PlainWall[];
}

export interface Sprite {
  gid: number;
  tint?: boolean;
  stretch?: boolean;
}

export interface PlainWall {
  type: "box" | "circle" | "polygon" | "polyline";
  one_way: boolean;
  points: number[];
}

export interface TiledMap {
  tilewidth: number;
  tileheight: number;
  renderorder: string;
  backgroundcolor?: string;
  parallaxoriginx?: number;
  parallaxoriginy?: number;
  layers: Layer[];
  tilesets: Tileset[];
}

export interface Pictured {
  image?: string;
  transparentcolor?: string;
}

export interface Cells {
  x: number;
  y: number;
  width: number;
  height: number;
  data: number[];
}

export interface Layer extends Pictured, Partial<Cells> {
  type: string;
  opacity: number;
  offsetx: number;
  offsety: number;
  parallaxx: number;
  parallaxy: number;
  tintcolor?: string;
  repeatx?: boolean;
  repeaty?: boolean;
  chunks?: Cells[];
  draworder?: string;
  objects?: TileObject[];
}

export interface TileObject {
  gid: number;
  x: number;
  y: number;
  width: number;
  height: number;
  rotation: number;
}

export interface Tileset extends Pictured {
  firstgid: number;
  tilewidth: number;
  tileheight: number;
  margin: number;
  spacing: number;
  columns: number;
  tileoffset?: { x: number; y: number };
  objectalignment?: string;
  tilerendersize?: string;
  tiles?: Tile[];
}

export interface Tile extends Pictured {
  id: number;
  x?: number;
  y?: number;
  width?: number;
  height?: number;
  animation?: { tileid: number; duration: number }[];
}
