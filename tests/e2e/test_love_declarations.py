"""The LÖVE module keeps up with the header: in what it declares, and in what it passes on."""

import re

import pytest

from sdk import FUNCTIONS, HEADER, LOVE, declarations

_, CDEF, CODE = re.split(r"ffi\.cdef \[\[|\n\]\]", (LOVE / "tickbox.lua").read_text(encoding="utf-8"))


def members(name):
    body, = [found[1] for declaration in HEADER if (found := re.search(rf"{{(.*)}}{name}$", declaration))]
    return re.findall(r"(\w+)(?:[,;]|$)", body)


def test_its_functions_enums_and_structs_are_the_headers_word_for_word():
    assert len(HEADER) > 40
    assert set(declarations(CDEF)) == set(HEADER)


def test_it_calls_every_function_but_the_shortcuts_for_flat_data():
    unused = FUNCTIONS - set(re.findall(r"\bC\.(\w+)", CODE))
    assert unused == {"tbx_data_number", "tbx_data_text", "tbx_data_pack"}


@pytest.mark.parametrize("struct", sorted(set(re.findall(r"const (tbx_\w+)\*tbx_", " ".join(HEADER)))))
def test_every_field_of_a_struct_is_in_its_table(struct):
    converter = "to_" + struct.removeprefix("tbx_").removesuffix("_info")
    body = re.search(rf"function {converter}\(c\).*?\nend", CODE, re.DOTALL)[0]
    assert [field for field in members(struct) if not re.search(rf"\b{field} = [^,]*\bc\.{field}\b", body)] == []


def test_every_option_can_be_given():
    assert set(re.findall(r'(\w+) = "(?:string|number|boolean|any)"', CODE)) == set(members("tbx_client_options"))


@pytest.mark.parametrize("enum, table", [
    ("tbx_status", "STATUSES"), ("tbx_match_phase", "STATES"), ("tbx_event_kind", "EVENT_TYPES")])
def test_an_enums_strings_are_its_names_in_order(enum, table):
    strings = re.findall(r'"(\w+)"', re.search(rf"local {table} = .*", CODE)[0])
    assert strings == [re.sub("TBX_(STATE_|EVENT_)?", "", name).lower() for name in members(enum)]
