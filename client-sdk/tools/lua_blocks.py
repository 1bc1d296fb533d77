"""The generated blocks of love/tickbox.lua."""

import re

from c_header import Field, Function, Header
from common import MAPS, PLAIN_TYPES, TEXT, plain_methods, sentence, short_name, wrap

# The names of types in the annotations. A struct that is not here takes its own: tbx_team_info is TeamInfo.
ENUM_ALIASES = {"tbx_status": "Status", "tbx_match_phase": "State", "tbx_event_kind": "EventType",
                "tbx_shape_kind": "ShapeType", "tbx_scoring": "Scoring"}

# How a field is read: its type in the annotations, and the expression for it.
BY_TYPE = {**{c_type: (name, "{}") for c_type, name in PLAIN_TYPES.items()},
           "int32_t": ("integer", "{}"), "uint32_t": ("integer", "{}"), "int64_t": ("integer", "tonumber({})"),
           TEXT: ("string", "ffi.string({})"), "tbx_data": ("tickbox.Data", "unpack_data({})"),
           "tbx_points": ("number[]", "to_coordinates({})")}
OPTIONAL_ID = ("integer?", "unless_zero({})")
BY_NAME = {
    **dict.fromkeys(["match.you", "match.leader", "match.winner", "match.winner_team", "entity.tiled_id",
                     "entity.owner", "entity.team", "entity.predicted_id", "player.team", "event.entity",
                     "event.other"], OPTIONAL_ID),
    **dict.fromkeys(["match.view_w", "match.view_h"], ("number?", "unless_zero({})")),
    **dict.fromkeys(MAPS, ("table", "unpack_data({}) or {{}}")),
    "match.time_left": ("number?", "{0} >= 0 and {0} or nil"),
    "entity.color": ("number[]?", "to_color({})"),
}


def annotation(name: str, lua_type: str, comment: str) -> list[str]:
    if lua_type.endswith("?"):
        comment = re.sub(r"(?<=; )(0|negative)\b|(?<=or )(0|-1)\b", "nil", comment)
    comment = comment.replace("0xRRGGBB", "red, green and blue from 0 to 1")
    return [*wrap(sentence(comment), "---", "---"), f"---@field {name} {lua_type}"]


def cdef(header: Header) -> list[str]:
    return ["ffi.cdef [[", *(line for each in header.declarations for line in wrap(each + ";", "", "  ")), "]]"]


def enums(header: Header) -> list[str]:
    lines = ["local ENUMS = {}"]
    for enum, alias in ENUM_ALIASES.items():
        names = [f'"{name}"' for name in header.value_names(enum)]
        alternatives = names if enum == "tbx_status" else [*names, '"unknown"']
        lines += [f"---@alias tickbox.{alias}", *(f"---| {name}" for name in alternatives)]
        lines += wrap(f"ENUMS.{enum} = {{ [0] = {', '.join(names)} }}", "", "  ")
    return lines


def field_reader(struct: str, field: Field) -> tuple[str, str]:
    if field.type in ENUM_ALIASES:
        return f"tickbox.{ENUM_ALIASES[field.type]}", f'ENUMS.{field.type}[tonumber({{}})] or "unknown"'
    return BY_NAME.get(f"{short_name(struct)}.{field.name}") or BY_TYPE[field.type]


def converter(header: Header, struct: str) -> list[str]:
    name = "tickbox." + struct.removeprefix("tbx_").title().replace("_", "")
    annotations, values = [f"---@class {name}"], []
    for field in header.structs[struct]:
        lua_type, expression = field_reader(struct, field)
        annotations += annotation(field.name, lua_type, field.comment)
        values.append(f"    {field.name} = {expression.format('c.' + field.name)},")
    return ["", *annotations, "", f"---@return {name}", f"local function to_{short_name(struct)}(c)", "  return {",
            *values, "  }", "end"]


def options(header: Header) -> list[str]:
    annotations, types = ["---@class tickbox.ConnectOptions"], []
    for c_type, name, comment in header.structs["tbx_client_options"]:
        annotations += annotation(f"{name}?", BY_TYPE[c_type][0], comment)
        types.append(f'  {name} = "{"any" if c_type == "tbx_data" else PLAIN_TYPES[c_type]}",')
    return [*annotations, "local OPTIONS = {", *types, "}"]


def method(function: Function) -> list[str]:
    parameters = function.parameters[1:]
    arguments = "".join(f', checked({name}, "{PLAIN_TYPES[c_type]}", "{name}")' for c_type, name, _ in parameters)
    call = f"C.{function.name}(handle_of(self){arguments})"
    lines = ["", *wrap(sentence(function.comment), "---", "---")]
    lines += [f"---@param {name} {BY_TYPE[c_type][0]}" for c_type, name, _ in parameters]
    if function.result != "void":
        lua_type, expression = BY_TYPE[function.result]
        lines.append(f"---@return {lua_type}")
        call = f"return ({expression.format(call)})"
    return [*lines, f"function Client:{short_name(function.name)}({', '.join(each.name for each in parameters)})",
            *wrap(call, "  ", "    "), "end"]


def blocks(header: Header, handwritten: str) -> dict[str, list[str]]:
    return {
        "cdef": cdef(header),
        "structs": enums(header) + [line for struct in header.results for line in converter(header, struct)],
        "options": options(header),
        "methods": [line for function in plain_methods(header, handwritten) for line in method(function)][1:],
    }
