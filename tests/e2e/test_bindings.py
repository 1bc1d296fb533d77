"""The bindings and the SDK's guide have everything that tickbox.h declares."""

import re
import shutil
import sys

import pytest

from programs import ROOT
from sdk import Header, output_of

# C's shortcuts for flat data. Lua and JavaScript have their own tables and objects.
ONLY_IN_C = {"tbx_data_number", "tbx_data_text", "tbx_data_pack"}
# The functions and options that index.d.ts has under another name, or (None) has no use for.
RENAMED_FOR_THE_WEB = {
    "entity": "entities", "wall": "walls", "shape": "shapes", "team": "teams", "event": "events",
    "player": "players",
    "button_name": "buttons", "listing": "listMatches", "list": "listMatches", "connect_sized": "connect",
    "address": "url", "free": None, "server_key": None, "plaintext": None, "tbx_data_next": None,
    "tbx_data_build": None}
# The web has its own transport, finds entities in a Map, and leaves its clients to the collector.
NOT_CALLED_ON_THE_WEB = {"tbx_client_connect_sized", "tbx_client_find", "tbx_client_free"}
NOT_CALLED_IN_CSHARP = {"tbx_client_find"}  # its Find looks among the entities that it has copied


def generator(root, *flags, status=0):
    return output_of(sys.executable, "-B", root / "client-sdk/tools/generate_bindings.py", *flags, status=status)


def code_of(folder, *patterns):
    text = "".join(path.read_text(encoding="utf-8") for pattern in patterns for path in folder.glob(pattern))
    return re.sub(r"(?m)^\s*(--|//).*|/\*[\s\S]*?\*/", "", text)


def missing_names(root):
    """What the generator cannot write, and nobody has written by hand."""
    header, web = Header(root / "client-sdk/include/tickbox.h"), root / "client-sdk/web"
    functions = set(header.functions) - ONLY_IN_C
    options = [field.name for field in header.structs["tbx_client_options"]]

    lua = re.findall(r"\bC\.(\w+)", code_of(root / "client-sdk/love", "tickbox.lua"))
    missing = [f"tickbox.lua lacks {name}" for name in functions if name not in lua]

    script = re.findall(r"\w+", code_of(web, "index.js", "src/*.js", "wasm/*.c"))
    missing += [f"the JavaScript lacks {name}" for name in functions - NOT_CALLED_ON_THE_WEB if name not in script]

    csharp = re.findall(r"\bNative\.(\w+)\(", code_of(root / "client-sdk/csharp", "*.cs"))
    missing += [f"the C# lacks {name}" for name in functions - NOT_CALLED_IN_CSHARP if name not in csharp]

    godot = re.findall(r"\b(tbx_\w+)\(", code_of(root / "client-sdk/godot/src", "*.c"))
    missing += [f"the GDExtension lacks {name}" for name in functions if name not in godot]

    declarations = code_of(web, "index.d.ts")
    for names, pattern in (functions, "Client"), (options, r"\w+Options|Impairment"):
        bodies = re.findall(rf"interface (?:{pattern})\b.*{{\n([\s\S]*?)\n}}", declarations)
        declared = re.findall(r"^  (?:readonly )?(\w+)", "\n".join(bodies), re.M)
        declared += re.findall(r"export function (\w+)", declarations)
        for name in names:
            wanted = RENAMED_FOR_THE_WEB.get(short := name.removeprefix("tbx_client_"), short)
            if wanted and re.sub("_(.)", lambda found: found[1].upper(), wanted) not in declared:
                missing.append(f"index.d.ts lacks {name}")

    guide = re.sub(r"BEGIN GENERATED[\s\S]*?END GENERATED", "", (root / "docs/sdk.md").read_text(encoding="utf-8"))
    mentioned = {*re.findall(r"`(\w+)[`(]", guide), *re.findall(r"\btbx_\w+", guide)}
    in_tables = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|([^|]*)", guide, re.M)))
    missing += [f"sdk.md lacks {name}" for name in header.functions
                if not {name, name.removeprefix("tbx_client_")} & mentioned]
    missing += [f"sdk.md lacks {name}" for name in options + header.value_names("tbx_event_kind")
                if name not in in_tables]
    return sorted(missing)


def test_the_generated_blocks_are_current():
    assert generator(ROOT, "--check") == ""


def test_nothing_that_is_written_by_hand_is_missing():
    assert missing_names(ROOT) == []


@pytest.mark.parametrize("anchor, addition, generated, by_hand", [
    ("} tbx_stats;", "    int64_t new_thing;\n",
     {"tickbox.lua": "new_thing = tonumber(c.new_thing)", "layout.c": "tbx_stats, new_thing",
      "index.d.ts": "newThing: number", "sdk.md": "`new_thing`", "Types.cs": "readonly long NewThing",
      "tables.c": "AT(tbx_stats, new_thing, C_INT64)"}, []),
    ("} tbx_client_options;", "    double new_thing;\n",
     {"tickbox.lua": 'new_thing = "number"', "layout.c": "tbx_client_options, new_thing",
      "Types.cs": "public double NewThing", "tables.c": "AT(tbx_client_options, new_thing"},
     ["index.d.ts lacks new_thing", "sdk.md lacks new_thing"]),
    ("} tbx_event_kind;", "    TBX_EVENT_NEW_THING,\n",
     dict.fromkeys(["tickbox.lua", "enums.js", "index.d.ts", "tables.c"], '"new_thing"'),
     ["sdk.md lacks new_thing"]),
    ("TBX_API bool tbx_client_send", "TBX_API bool tbx_client_new_thing(tbx_client *client, const char *text);\n",
     {"tickbox.lua": "Client:new_thing(text)", "client.js": "newThing(text) {",
      "index.d.ts": "newThing(text: string): boolean", "Client.cs": "bool NewThing(string text)",
      "tables.c": "call_new_thing"}, ["sdk.md lacks tbx_client_new_thing"]),
    ("TBX_API bool tbx_client_send", "TBX_API void tbx_client_new_thing(tbx_client *client, tbx_data data);\n",
     {"tickbox.lua": "void tbx_client_new_thing("},
     [f"{place} lacks tbx_client_new_thing"
      for place in ("index.d.ts", "sdk.md", "the C#", "the JavaScript", "tickbox.lua")]),
], ids=["field", "option", "enum value", "plain function", "other function"])
def test_an_addition_to_the_header_is_generated_or_named_as_missing(tmp_path, anchor, addition, generated, by_hand):
    for folder in "csharp", "godot", "include", "love", "tools", "web":
        shutil.copytree(ROOT / "client-sdk" / folder, tmp_path / "client-sdk" / folder,
                        ignore=shutil.ignore_patterns("node_modules"))
    (tmp_path / "docs").mkdir()
    shutil.copy(ROOT / "docs/sdk.md", tmp_path / "docs")
    header = tmp_path / "client-sdk/include/tickbox.h"
    header.write_text(header.read_text(encoding="utf-8").replace(anchor, addition + anchor), encoding="utf-8")

    complaint = generator(tmp_path, "--check", status=1)
    generator(tmp_path)
    for name, text in generated.items():
        [path] = tmp_path.rglob(name)
        assert str(path) in complaint and text in complaint and text in path.read_text(encoding="utf-8")
    assert missing_names(tmp_path) == by_hand
