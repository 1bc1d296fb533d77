"""Reads and writes replay files from docs/replays.md alone, for tests to look into and to alter."""

import json
import struct
import zlib
from dataclasses import dataclass

import msgpack

from programs import ROOT, tickbox

SAMPLE = ROOT / "tests" / "samples" / "version-1.tbxr"
SIGNATURE = b"TBXRPLAY" + struct.pack("<I", 2)
HEADER = struct.Struct("<cIII")
START, TICKS, INPUT, JOIN, LEAVE, AWAY, READY, MESSAGE, REQUEST = range(9)


@dataclass
class Block:
    type: str
    tick: int
    contents: bytes
    end: int = 0  # in the file that it was read from

    @property
    def values(self):
        unpacker = msgpack.Unpacker(strict_map_key=False)
        unpacker.feed(self.contents)
        return list(unpacker)

    @values.setter
    def values(self, values):
        self.contents = b"".join(map(msgpack.packb, values))

    def pack(self, size=None):
        packed = zlib.compress(self.contents)
        header = HEADER.pack(self.type.encode(), self.tick, len(self.contents) if size is None else size, len(packed))
        return header + struct.pack("<I", zlib.crc32(header)) + packed


def read_blocks(path):
    """Those that are whole."""
    data, at, blocks = path.read_bytes(), len(SIGNATURE), []
    assert data.startswith(SIGNATURE[:8])
    while (start := at + HEADER.size + 4) <= len(data):
        kind, tick, _, packed_size = HEADER.unpack_from(data, at)
        if (at := start + packed_size) <= len(data):
            blocks.append(Block(kind.decode(), tick, zlib.decompress(data[start:at]), at))
    return blocks


def write_blocks(path, blocks, signature=SIGNATURE):
    path.write_bytes(signature + b"".join(block.pack() for block in blocks))
    return path


def records_of(path):
    return [record for block in read_blocks(path) if block.type == "J" for record in block.values]


def replays_in(data):
    """In the order of their rounds."""
    return sorted((data / "replays").glob("*.tbxr"), key=lambda path: int(path.name.split("-")[3]))


def finished_in(data):
    return [path for path in replays_in(data) if read_blocks(path)[-1].contents == b"finished"]


def summarise(path, *flags, status=0):
    return json.loads(tickbox("replay", path, "--json", *flags, status=status).stdout)
