"""The generated blocks of csharp/*.cs."""

import html
import re

from c_header import Field, Function, Header
from common import ONLY_IN_C, TEXT, plain_methods, sentence, short_name, wrap

OPTIONS = "tbx_client_options"
ENUM_NAMES = {"tbx_match_phase": "MatchState", "tbx_event_kind": "EventType", "tbx_shape_kind": "ShapeType"}
# As the library has them. Only types that need no marshalling, so that a struct is read in place.
NATIVE = {"bool": "byte", "int32_t": "int", "uint32_t": "uint", "int64_t": "long", "size_t": "UIntPtr",
          "char": "byte", "uint8_t": "byte"}
# As a game has them, with the expression that copies one.
PUBLIC = {"bool": ("bool", "{} != 0"), "int32_t": ("int", "{}"), "uint32_t": ("uint", "{}"), "int64_t": ("long", "{}"),
          "double": ("double", "{}"), TEXT: ("string", "copier.Text({})"), "tbx_data": ("Data", "copier.Data({})"),
          "tbx_points": ("double[]", "copier.Points({})")}
TO_NATIVE = {"bool": "(byte)({} ? 1 : 0)", TEXT: "pins.Text({})", "tbx_data": "pins.Data({})"}


def pascal(name: str) -> str:
    return name.title().replace("_", "")


def type_name(c_name: str) -> str:
    return ENUM_NAMES.get(c_name) or pascal(short_name(c_name))


def indent(lines: list[str], levels: int = 1) -> list[str]:
    return [line and "    " * levels + line for line in lines]


def summary(comment: str) -> list[str]:
    text = f"<summary>{html.escape(sentence(comment), False)}</summary>"
    return [line.lstrip() for line in wrap(text, 8 * " " + "/// ", 8 * " " + "/// ")] if comment else []


def native_type(header: Header, c_type: str) -> str:
    base, stars = c_type.removeprefix("const ").rstrip(" *"), "*" * c_type.count("*")
    if base == "tbx_client":
        return "ClientHandle"
    return (type_name(base) if base in header.enums else NATIVE.get(base, base)) + stars


def public_type(header: Header, c_type: str) -> tuple[str, str]:
    return (type_name(c_type), "{}") if c_type in header.enums else PUBLIC[c_type]


def native(header: Header) -> list[str]:
    lines = []
    for struct, fields in header.structs.items():
        members = [f"public {native_type(header, field.type)} @{field.name};" for field in fields]
        lines += [f"public struct {struct}", "{", *indent(members), "}", ""]
    for function in header.functions.values():
        if function.name in ONLY_IN_C:
            continue
        types = ["byte[]" if each.type == TEXT else native_type(header, each.type) for each in function.parameters]
        if function.name == "tbx_client_free":
            types = ["IntPtr"]
        parameters = ", ".join(f"{kind} {each.name}" for kind, each in zip(types, function.parameters))
        lines += ["[DllImport(Library, CallingConvention = Cdecl)]",
                  f"public static extern {native_type(header, function.result)} {function.name}({parameters});"]
    return indent(lines, 2)


def result_struct(header: Header, struct: str) -> list[str]:
    name, members, copies = type_name(struct), [], []
    for field in header.structs[struct]:
        kind, expression = public_type(header, field.type)
        members += [*summary(field.comment), f"public readonly {kind} {pascal(field.name)};"]
        copies.append(f"{pascal(field.name)} = {expression.format('from->@' + field.name)};")
    constructor = [f"internal unsafe {name}(Native.{struct}* from, Copier copier)", "{", *indent(copies), "}"]
    return ["", f"public struct {name}", "{", *indent([*members, "", *constructor]), "}"]


def options_class(fields: list[Field]) -> list[str]:
    members, copies = [], []
    for field in fields:
        kind = "object" if field.type == "tbx_data" else PUBLIC[field.type][0]
        members += [*summary(field.comment), f"public {kind} {pascal(field.name)};"]
        copies.append(f"@{field.name} = {TO_NATIVE.get(field.type, '{}').format(pascal(field.name))},")
    conversion = [f"internal unsafe Native.{OPTIONS} ToNative(Pins pins) => new Native.{OPTIONS}", "{",
                  *indent(copies), "};"]
    return ["", "public sealed class ConnectOptions", "{", *indent([*members, "", *conversion]), "}"]


def types(header: Header) -> list[str]:
    lines = [f"public enum {type_name(enum)} {{ {', '.join(map(pascal, header.value_names(enum)))} }}"
             for enum in header.enums]
    lines += options_class(header.structs[OPTIONS])
    return indent(lines + [line for struct in header.results for line in result_struct(header, struct)])


def method(header: Header, function: Function) -> list[str]:
    """One that only reads a value is a property."""
    given = [each._replace(name=re.sub("_(.)", lambda found: found[1].upper(), each.name))
             for each in function.parameters[1:]]
    arguments = [(TO_NATIVE | {TEXT: "copier.Utf8({})"}).get(each.type, "{}").format(each.name) for each in given]
    kind, expression = ("void", "{}") if function.result == "void" else public_type(header, function.result)
    parameters = ", ".join(f"{PUBLIC[each.type][0]} {each.name}" for each in given)
    signature = pascal(short_name(function.name)) + (f"({parameters})" if given or kind == "void" else "")
    call = expression.format(f"Native.{function.name}({', '.join(['handle', *arguments])})")
    return ["", *summary(function.comment), f"public {kind} {signature} =>", f"    {call};"]


def blocks(header: Header, handwritten: str) -> dict[str, list[str]]:
    functions = [header.functions["tbx_client_status"], *plain_methods(header, handwritten)]
    return {"types": types(header), "native": native(header),
            "methods": indent([line for function in functions for line in method(header, function)][1:], 2)}
