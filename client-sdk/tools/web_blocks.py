"""The generated blocks of the web binding: its layout table, enums, methods and TypeScript declarations."""

import json
import re

from c_header import Function, Header
from common import PLAIN_TYPES, TEXT, plain_methods, sentence, short_name, wrap

# The names of types in index.d.ts. A struct that is not here takes its own: tbx_team_info is Team.
ENUM_TYPES = {"tbx_status": "Status", "tbx_match_phase": "MatchState", "tbx_event_kind": "GameEventType",
              "tbx_shape_kind": "ShapeType", "tbx_scoring": "Scoring"}
INTERFACES = {"tbx_event_info": "GameEvent"}
FIELD_TYPES = {**PLAIN_TYPES, **ENUM_TYPES, "int64_t": "number", "tbx_data": "Data", "tbx_points": "number[]"}

ARGUMENTS = {"bool": "Boolean({})"}
RESULTS = {"void": "{};", "bool": "return {} !== 0;", "uint32_t": "return {} >>> 0;",
           TEXT: "return this.#core.textAt({});"}


def camel_case(name: str) -> str:
    return re.sub("_(.)", lambda found: found[1].upper(), name)


def doc_comment(comment: str) -> list[str]:
    text = re.sub(r"`\w+`", lambda found: camel_case(found[0]), sentence(comment))
    lines = wrap(text, "   * ", "   * ")
    return ["  /**", *lines, "   */"] if len(text) > 110 else [f"  /** {text} */" for _ in lines]


def layout(header: Header) -> list[str]:
    structs = "tbx_item", "tbx_client_options", *header.results
    return [f'    FIELD({struct}, {name}, "{c_type}"),' for struct in structs
            for c_type, name, _ in header.structs[struct]]


def enums(header: Header) -> list[str]:
    return [line for enum in header.enums
            for line in wrap(f"{enum}: {json.dumps(header.value_names(enum))},", "  ", "    ")]


def method(function: Function) -> list[str]:
    name, parameters = camel_case(short_name(function.name)), function.parameters[1:]
    texts = [camel_case(each.name) for each in parameters if each.type == TEXT]
    arguments = ["this.#client"]
    for c_type, parameter, _ in parameters:
        parameter = camel_case(parameter)
        arguments.append(f"texts[{texts.index(parameter)}].at" if c_type == TEXT
                         else ARGUMENTS.get(c_type, "{}").format(parameter))
    statement = RESULTS.get(function.result, "return {};").format(
        f"this.#core.c.{function.name}({', '.join(arguments)})")
    return ["", f'  /** @type {{Client["{name}"]}} */',
            f"  {name}({', '.join(camel_case(each.name) for each in parameters)}) {{",
            *([f"    const texts = this.#core.copyIn({', '.join(texts)});"] if texts else []),
            *wrap(statement, "    ", "      "), "  }"]


def method_declaration(function: Function) -> list[str]:
    parameters = ", ".join(f"{camel_case(each.name)}: {PLAIN_TYPES[each.type]}" for each in function.parameters[1:])
    result = PLAIN_TYPES.get(function.result, "void")
    return [*doc_comment(function.comment), f"  {camel_case(short_name(function.name))}({parameters}): {result};"]


def types(header: Header) -> list[str]:
    lines = []
    for enum, name in ENUM_TYPES.items():
        lines += wrap(f"export type {name} = {' | '.join(map(json.dumps, header.value_names(enum)))};", "", "  ")
    for struct in header.results:
        lines += ["", f"export interface {INTERFACES.get(struct, camel_case('_' + short_name(struct)))} {{"]
        for c_type, name, comment in header.structs[struct]:
            is_map = c_type == "tbx_data" and name in ("shared", "state", "private_values")
            declared = "{ [key: string]: Data }" if is_map else FIELD_TYPES[c_type]
            lines += [*doc_comment(comment), f"  {camel_case(name)}: {declared};"]
        lines.append("}")
    return lines


def blocks(header: Header, handwritten: str) -> dict[str, list[str]]:
    # The collector frees a client, with its whole instance of the module.
    methods = [function for function in plain_methods(header, handwritten) if function.name != "tbx_client_free"]
    return {
        "layout": layout(header),
        "enums": enums(header),
        "methods": [line for function in methods for line in method(function)][1:],
        "method declarations": [line for function in methods for line in method_declaration(function)],
        "types": types(header),
    }
