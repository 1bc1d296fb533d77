"""The generated block of godot/src/tables.c."""

from c_header import Field, Function, Header
from common import MAPS, TEXT, short_name

# The constant in tables.h, the member of an `argument`, and how a result becomes a Variant.
BY_TYPE = {"bool": ("C_BOOL", "flag", "flag"), "int32_t": ("C_INT32", "int32", "whole"),
           "uint32_t": ("C_UINT32", "uint32", "whole"), "int64_t": ("C_INT64", "", "whole"),
           "size_t": ("C_SIZE", "size", ""), "double": ("C_DOUBLE", "number", "number"),
           TEXT: ("C_TEXT", "text", "text"), "tbx_data": ("C_DATA", "data", "data"), "tbx_points": ("C_POINTS", "", "")}


def table_of(c_name: str) -> str:
    return short_name(c_name).upper()


def row(header: Header, struct: str, field: Field) -> str:
    if field.type in header.enums:
        return f"    ENUM_AT({struct}, {field.name}, {table_of(field.type)}),"
    c_type = "C_MAP" if f"{short_name(struct)}.{field.name}" in MAPS else BY_TYPE[field.type][0]
    return f"    AT({struct}, {field.name}, {c_type}),"


def result_of(header: Header, function: Function) -> tuple[str, str]:
    """Its constant, and the statement that returns it, around the call."""
    struct = function.result.removeprefix("const ").removesuffix(" *")
    if function.result == "void":
        return "C_VOID", "{};\n    return (variant){{0}};"
    if function.result in header.enums:
        return "C_ENUM", f"return variant_of_enum((int){{}}, {table_of(function.result)});"
    if struct in header.structs:
        return "C_STRUCT", f"return variant_of_struct({{}}, {table_of(struct)});"
    constant, _, conversion = BY_TYPE[function.result]
    return constant, f"return variant_of_{conversion}({{}});"


def wrapper(header: Header, function: Function) -> list[str]:
    arguments = [f"given[{index}].{BY_TYPE[each.type][1]}" for index, each in enumerate(function.parameters[1:])]
    body = result_of(header, function)[1].format(f"{function.name}({', '.join(['client', *arguments])})")
    return ["", f"static variant call_{short_name(function.name)}(tbx_client *client, const argument *given) {{",
            *([] if arguments else ["    (void)given;"]), f"    {body}", "}"]


def method(header: Header, function: Function) -> str:
    name = short_name(function.name)
    parameters = ", ".join(f'{{"{each.name}", {BY_TYPE[each.type][0]}}}' for each in function.parameters[1:])
    return f'    {{"{name}", call_{name}, {result_of(header, function)[0]}, {{{parameters or "{0}"}}}}},'


def blocks(header: Header) -> dict[str, list[str]]:
    functions = [function for function in header.functions.values()
                 if function.parameters[0].type.endswith("tbx_client *") and function.name != "tbx_client_free"]
    used = {field.type for struct in header.results for field in header.structs[struct]}
    used |= {function.result for function in functions}
    lines = []
    for enum in filter(used.__contains__, header.enums):
        names = "".join(f'"{name}", ' for name in header.value_names(enum))
        lines.append(f"static const char *const {table_of(enum)}[] = {{{names}NULL}};")
    for struct in "tbx_client_options", *header.results:
        kind = "static field" if struct in header.results else "const field"
        lines += ["", f"{kind} {table_of(struct)}[] = {{", *(row(header, struct, field)
                                                             for field in header.structs[struct]), "    {0},", "};"]
    lines += [line for function in functions for line in wrapper(header, function)]
    lines += ["", "const method METHODS[] = {", *(method(header, function) for function in functions), "    {0},", "};"]
    return {"tables": lines}
