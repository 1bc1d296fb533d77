"""Reads the declarations of tickbox.h, for the bindings' generator and for tests."""

import re
from pathlib import Path
from typing import NamedTuple


class Field(NamedTuple):
    type: str
    name: str
    comment: str


def without_comments(source: str) -> str:
    return re.sub(r" *//.*", "", source)


def parse_fields(body: str) -> list[Field]:
    """A comment after a declaration, with any lines that continue it, belongs to each field declared there."""
    fields = []
    for declaration, comment in re.findall(r"^ *(\w[^;/]*);((?: *//.*(?:\n {8,}//.*)*)?)", body, re.M):
        first, *others = [part.strip() for part in declaration.split(",")]
        base = re.sub(r" ?\**\w+$", "", first)
        for declarator in first.removeprefix(base).strip(), *others:
            found = re.fullmatch(r"(\**)(\w+)", declarator)
            if not found:
                raise ValueError(f"tickbox.h: cannot read the field in '{declaration}'")
            fields.append(Field(f"{base} {found[1]}".strip(), found[2], " ".join(comment.replace("//", "").split())))
    if len(fields) != len(re.findall("[,;]", without_comments(body))):
        raise ValueError(f"tickbox.h: expected one declaration a line, and no comment inside one:{body}")
    return fields


class Header:
    def __init__(self, path: Path):
        source = path.read_text(encoding="utf-8")
        code = re.sub(r"#ifdef __cplusplus[^#]*|static inline[^}]*}|TBX_API|#.*", "", without_comments(source))
        # Each is on one line, with no semicolon at its end.
        self.declarations = [" ".join(each.split()) for each in re.findall(r"((?:[^;{]|{[^}]*})+);", code)]
        self.functions = {found[1]: each for each in self.declarations if (found := re.search(r"(\w+)\(", each))}
        self.enums = {name: re.findall(r"\bTBX_\w+", body)
                      for body, name in re.findall(r"typedef enum {(.*?)} (\w+);", code, re.S)}
        self.structs = {name: parse_fields(body)
                        for body, name in re.findall(r"typedef struct {(.*?)\n} (\w+);", source, re.S)}
        # The structs that the library returns by pointer.
        self.results = [name for name in self.structs
                        if any(each.startswith(f"const {name} *") for each in self.functions.values())]
