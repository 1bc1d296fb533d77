// Finds and decompresses the blocks of a replay file. The SDK decodes the messages inside them.

/** @typedef {{ type: string, tick: number, size: number, packed: Uint8Array<ArrayBuffer> }} Block */
/** `nextView` is the index in `views` of the block that follows the keyframe. */
/** @typedef {{ tick: number, blocks: Block[], nextView: number }} Keyframe */
/** @typedef {{ match: string, first_tick: number, tick_rate: number, protocol: number }} Header */

const MAGIC = "TBXRPLAY";
const VERSION = 2;
const PROTOCOL = 1;
const SIGNATURE_BYTES = 12;
const BLOCK_HEADER_BYTES = 17;
const ZLIB_FIRST_BYTE = 0x78;
const MAX_FILE_BYTES = 256 << 20;
const MAX_BLOCK_BYTES = 4 << 20;
const MAX_BLOCKS = 1 << 22;

const decoder = new TextDecoder();

/** @param {Block} block */
export async function unpack({ packed, size }) {
  const bytes = new Uint8Array(size);
  let filled = 0;
  try {
    const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
    // `set` throws if the data exceeds the declared size, which limits the memory that a hostile block can use.
    for (let part; (part = (await reader.read()).value); filled += part.length) bytes.set(part, filled);
  } catch {
    filled = -1;
  }
  if (filled !== size) throw new Error("damaged: a block does not unpack");
  return bytes;
}

/** @param {DataView<ArrayBuffer>} file */
function checkSignature(file) {
  const isReplay = file.byteLength >= SIGNATURE_BYTES && decoder.decode(file.buffer.slice(0, MAGIC.length)) === MAGIC;
  const version = isReplay ? file.getUint32(MAGIC.length, true) : 0;
  if (!version) throw new Error("not a Tickbox replay");
  if (version > VERSION) {
    throw new Error(`a replay of format version ${version}, and this page plays up to version ${VERSION}`);
  }
}

/**
 * Returns undefined unless a whole block seems to start there.
 * @param {DataView<ArrayBuffer>} file
 * @param {number} at
 * @returns {Block | undefined}
 */
function blockAt(file, at) {
  const [type, start] = [String.fromCharCode(file.getUint8(at)), at + BLOCK_HEADER_BYTES];
  if (type < "A" || type > "Z" || file.getUint8(start) !== ZLIB_FIRST_BYTE) return undefined;
  const [tick, size, packedSize] = [1, 5, 9].map((offset) => file.getUint32(at + offset, true));
  if (size > MAX_BLOCK_BYTES || start + packedSize > file.byteLength) return undefined;
  return { type, tick, size, packed: new Uint8Array(file.buffer, start, packedSize) };
}

/**
 * Bytes between blocks that make no block are yielded as a view that does not unpack.
 * @param {DataView<ArrayBuffer>} file
 * @returns {Generator<Block>}
 */
function* blocksOf(file) {
  for (let at = SIGNATURE_BYTES, expected = at, count = 0; at + BLOCK_HEADER_BYTES < file.byteLength; ) {
    const block = blockAt(file, at);
    if (block && at !== expected) yield { type: "V", tick: block.tick, size: 1, packed: new Uint8Array() };
    if (block && ++count > MAX_BLOCKS) throw new Error(`damaged at byte ${at}`);
    if (block) yield block;
    at = block ? (expected = at + BLOCK_HEADER_BYTES + block.packed.length) : at + 1;
  }
}

/**
 * @param {Block} block
 * @returns {Promise<Header>}
 */
async function readHeader(block) {
  const header = await new Response(await unpack(block)).json().catch(() => null);
  const isValid = typeof header?.match === "string" && header.first_tick >= 0 && header.first_tick <= 2 ** 52;
  if (!isValid) throw new Error("damaged: it does not begin with a head that can be read");
  if (header.protocol > PROTOCOL) {
    throw new Error(`a replay of protocol version ${header.protocol}, and this page plays up to version ${PROTOCOL}`);
  }
  return header;
}

/** @param {DataView<ArrayBuffer>} file */
function sortBlocks(file) {
  /** @type {Record<string, Block[]>} */
  const byType = { H: [], S: [], K: [], V: [], E: [] };
  /** @type {Keyframe[]} */
  const keyframes = [];
  for (const block of blocksOf(file)) {
    // A keyframe may take several blocks, and is known to be whole once a view follows it.
    if (block.type === "V" && byType.K.length) {
      keyframes.push({ tick: byType.K[0].tick, blocks: byType.K.splice(0), nextView: byType.V.length });
    }
    byType[block.type]?.push(block);
  }
  return { headers: byType.H, setup: byType.S, views: byType.V, end: byType.E.at(0), keyframes };
}

/** @param {Blob} blob */
export async function readReplay(blob) {
  if (blob.size > MAX_FILE_BYTES) throw new Error("past the limit of 256 MiB for a replay");
  const file = new DataView(await blob.arrayBuffer());
  checkSignature(file);
  const { headers, setup, views, end, keyframes } = sortBlocks(file);
  if (!headers.length || !keyframes.length) throw new Error("cut off before it shows anything");
  const ending = end ? await unpack(end).then((bytes) => decoder.decode(bytes), () => "cut") : "cut";
  return { header: await readHeader(headers[0]), setup, keyframes, views, ending };
}

/** @typedef {Awaited<ReturnType<typeof readReplay>>} ReplayFile */
