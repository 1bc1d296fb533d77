"""Reads the declarations of tickbox.h, for the bindings' generator and for tests."""

import os
import re
from pathlib import Path
from typing import NamedTuple


class Field(NamedTuple):
    """A struct's field, or a function's parameter."""
    type: str
    name: str
    comment: str


class Function(NamedTuple):
    result: str
    name: str
    parameters: list[Field]
    comment: str
    declaration: str


def without_comments(source: str) -> str:
    return re.sub(r" *//.*", "", source)


def comment_text(lines: str) -> str:
    return " ".join(re.sub(r"(?<!:)//", "", lines).split())


def parse_declaration(declaration: str, comment: str = "") -> list[Field]:
    first, *others = [part.strip() for part in declaration.split(",")]
    base = re.sub(r" ?\**\w+$", "", first)
    fields = []
    for declarator in first.removeprefix(base).strip(), *others:
        found = re.fullmatch(r"(\**)(\w+)", declarator)
        if not found:
            raise ValueError(f"tickbox.h: cannot read '{declaration}'")
        fields.append(Field(f"{base} {found[1]}".strip(), found[2], comment_text(comment)))
    return fields


def parse_fields(body: str) -> list[Field]:
    """A comment after a declaration, with any lines that continue it, belongs to each field declared there."""
    declarations = re.findall(r"^ *(\w[^;/]*);((?: *//.*(?:\n {8,}//.*)*)?)", body, re.M)
    fields = [field for declaration, comment in declarations for field in parse_declaration(declaration, comment)]
    if len(fields) != len(re.findall("[,;]", without_comments(body))):
        raise ValueError(f"tickbox.h: expected one declaration a line, and no comment inside one:{body}")
    return fields


def parse_functions(source: str) -> list[Function]:
    """A function's comment is the one after it, or else the one above its group of declarations."""
    functions = []
    for above, group in re.findall(r"^((?://.*\n)*)((?:TBX_API [^;]*;.*\n)+)", source, re.M):
        for declaration, after in re.findall(r"TBX_API ([^;]*);(.*)", group):
            declaration = " ".join(declaration.split())
            head, rest = declaration.removesuffix(")").split("(", 1)
            [(result, name, _)] = parse_declaration(head)
            parameters = [parse_declaration(each)[0] for each in rest.split(",") if each != "void"]
            functions.append(Function(result, name, parameters, comment_text(after or above), declaration))
    return functions


class Header:
    def __init__(self, path: Path):
        source = path.read_text(encoding="utf-8")
        code = re.sub(r"#ifdef __cplusplus[^#]*|static inline[^}]*}|TBX_API|#.*", "", without_comments(source))
        # Each is on one line, with no semicolon at its end.
        self.declarations = [" ".join(each.split()) for each in re.findall(r"((?:[^;{]|{[^}]*})+);", code)]
        self.functions = {function.name: function for function in parse_functions(source)}
        self.enums = {name: re.findall(r"\bTBX_\w+", body)
                      for body, name in re.findall(r"typedef enum {(.*?)} (\w+);", code, re.S)}
        self.structs = {name: parse_fields(body)
                        for body, name in re.findall(r"typedef struct {(.*?)\n} (\w+);", source, re.S)}
        # The structs that the library returns by pointer.
        self.results = [name for name in self.structs
                        if any(function.result == f"const {name} *" for function in self.functions.values())]

    def value_names(self, enum: str) -> list[str]:
        """An enum's values as the bindings spell them: TBX_STATE_GAME_OVER is "game_over"."""
        if any("=" in each and each.endswith(f" {enum}") for each in self.declarations):
            raise ValueError(f"tickbox.h: the bindings number the values of {enum} from 0, so none may have an '='")
        prefix = os.path.commonprefix(self.enums[enum]).rpartition("_")[0] + "_"
        return [value.removeprefix(prefix).lower() for value in self.enums[enum]]
