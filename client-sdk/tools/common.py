"""What the generators of all bindings use."""

import re
import textwrap

from c_header import Function, Header

TEXT = "const char *"
# The C types that a binding passes as they are, with their names in Lua and TypeScript.
PLAIN_TYPES = {"bool": "boolean", "double": "number", "int32_t": "number", "uint32_t": "number", TEXT: "string"}
# C's shortcuts for flat data. Other languages have their own tables and objects.
ONLY_IN_C = {"tbx_data_number", "tbx_data_text", "tbx_data_pack"}
# The data that is a map even when it is empty.
MAPS = ["match.shared", "match.private_values", "entity.shared", "entity.state"]


def wrap(text: str, first: str = "", rest: str = "") -> list[str]:
    return textwrap.wrap(text, 120, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)


def sentence(comment: str) -> str:
    return comment and comment[0].upper() + comment[1:].removesuffix(".") + "."


def short_name(c_name: str) -> str:
    """tbx_client_move is "move", and tbx_match_info is "match"."""
    return re.sub(r"^tbx_(client_)?|_info$", "", c_name)


def plain_methods(header: Header, handwritten: str) -> list[Function]:
    """The functions that take a client and plain values, return one or nothing, and that no written code calls."""
    return [function for function in header.functions.values()
            if function.parameters and function.parameters[0].type.endswith("tbx_client *")
            and all(parameter.type in PLAIN_TYPES for parameter in function.parameters[1:])
            and function.result in ("void", *PLAIN_TYPES)
            and not re.search(rf"\b{function.name}\b", handwritten)]
