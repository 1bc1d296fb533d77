#!/usr/bin/env python3
"""Rewrites the generated blocks of the bindings and of the SDK's guide from tickbox.h. Run it after changing that.

A block lies between a line with "BEGIN GENERATED name" and one with "END GENERATED". A function that takes or returns
more than plain values gets no generated method: write its wrapper by hand, and the generator leaves it alone.
"""

import argparse
import difflib
import re
import sys
from pathlib import Path

import csharp_blocks
import godot_blocks
import lua_blocks
import web_blocks
from c_header import Header

SDK = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"^(.*BEGIN GENERATED ([\w ]*\w).*\n)(?s:.*?)^(.*END GENERATED)", re.M)


def guide_blocks(header: Header) -> dict[str, list[str]]:
    members = {struct: [field.name for field in header.structs[struct]] for struct in header.results}
    members |= {enum: header.value_names(enum) for enum in header.enums}
    rows = [f"| `{name}` | `{'`, `'.join(names)}` |" for name, names in members.items()]
    return {"members": ["", "| Struct or enum | Fields or values |", "| --- | --- |", *rows, ""]}


def read(paths: list[Path]) -> dict[Path, str]:
    return {path: path.read_text(encoding="utf-8") for path in paths}


def handwritten(files: dict[Path, str]) -> str:
    return "".join(BLOCK.sub("", text) for text in files.values())


def fill(files: dict[Path, str], blocks: dict[str, list[str]]) -> dict[Path, str]:
    found = [block[2] for text in files.values() for block in BLOCK.finditer(text)]
    if sorted(found) != sorted(blocks):
        sys.exit(f"Expected the generated blocks {sorted(blocks)} in {', '.join(map(str, files))}, and found {found}.")
    return {path: BLOCK.sub(lambda block: block[1] + "".join(f"{line}\n" for line in blocks[block[2]]) + block[3], text)
            for path, text in files.items()}


def generate() -> dict[Path, str]:
    header = Header(SDK / "include/tickbox.h")
    lua = read([SDK / "love/tickbox.lua"])
    web = read([*SDK.glob("web/index.*s"), *SDK.glob("web/src/*.js"), *SDK.glob("web/wasm/*.c")])
    csharp = read([*SDK.glob("csharp/*.cs")])
    try:
        return {**fill(lua, lua_blocks.blocks(header, handwritten(lua))),
                **fill(web, web_blocks.blocks(header, handwritten(web))),
                **fill(csharp, csharp_blocks.blocks(header, handwritten(csharp))),
                **fill(read([SDK / "godot/src/tables.c"]), godot_blocks.blocks(header)),
                **fill(read([SDK.parent / "docs/sdk.md"]), guide_blocks(header))}
    except KeyError as unknown:
        sys.exit(f"The tables in the *_blocks.py files need a row for the type {unknown}.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing: print what is out of date, and fail")
    check = parser.parse_args().check
    stale = {path: (old, new) for path, new in generate().items() if (old := path.read_text(encoding="utf-8")) != new}
    for path, (old, new) in stale.items():
        if check:
            print("".join(difflib.unified_diff(old.splitlines(True), new.splitlines(True), str(path), "wanted", n=0)))
        else:
            path.write_text(new, encoding="utf-8")
    if check and stale:
        print("Run client-sdk/tools/generate_bindings.py.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
