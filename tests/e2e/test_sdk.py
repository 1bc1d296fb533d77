"""The C libraries and their header, as a game's compiler and linker meet them."""

import re

import pytest

from programs import Lua, write_game
from sdk import FUNCTIONS, INCLUDE, OPTIMISED, WALK, guide_code, output_of
from serving import Server

STRICT = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Wundef", "-pedantic-errors", "-Werror"]


def symbols(*arguments):
    return set(re.findall(r"^\w+ \w (\S+)$", output_of("nm", "--defined-only", *arguments), re.MULTILINE))


def run_c(folder, body, include=INCLUDE):
    """Runs `body` as a main function, under ASan, which also checks the library's calls to memcpy."""
    (folder / "main.c").write_text(f"""
        #include <stdio.h>
        #include <tickbox.h>
        #include <unistd.h>
        static bool waiting(tbx_client *client) {{
            static int updates;
            usleep(2000);
            return tbx_client_update(client) != TBX_CLOSED && updates++ < 15000;
        }}
        int main(void) {{ {body} }}""")
    output_of("gcc", "-fsanitize=address", "main.c", "-I", include, OPTIMISED / "libtickbox.so",
              f"-Wl,-rpath,{OPTIMISED}", cwd=folder)
    return output_of(folder / "a.out")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    rules = Lua("""{
      join = function(match) match.shared.wave = 3 end,
      message = function(match, event) match:send(event.data.note .. event.data.id) end,
    }""")
    with Server(write_game(tmp_path_factory.mktemp("game"), {**WALK, "on": rules})) as running:
        yield running


def test_the_shared_library_exports_the_headers_functions_and_no_more():
    assert symbols("--dynamic", OPTIMISED / "libtickbox.so") == FUNCTIONS


def test_the_static_library_defines_only_prefixed_symbols():
    defined = symbols("--extern-only", OPTIMISED / "libtickbox.a")
    assert defined >= FUNCTIONS
    assert [name for name in defined if not name.startswith("tbx_")] == []


def test_the_libraries_contain_lua_and_take_none_from_the_program():
    assert "tbx_own_lua_newstate" in symbols(OPTIMISED / "libtickbox.a")
    for library in "libtickbox.a", "libtickbox.so":
        assert not re.findall(r" lua\w+", output_of("nm", "--undefined-only", OPTIMISED / library))


def test_the_shared_library_has_a_soname_and_needs_only_enet_and_libsodium():
    section = output_of("readelf", "--dynamic", OPTIMISED / "libtickbox.so")
    assert "[libtickbox.so.0]" in section
    assert set(re.findall(r"NEEDED.*\[lib(\w+)", section)) - {"c", "m", "pthread"} == {"enet", "sodium"}


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("language, standard", [("c", "c99"), ("c", "c2x"), ("c++", "c++11"), ("c++", "c++20")])
def test_the_header_compiles_strictly_and_links(tmp_path, compiler, language, standard):
    source = "#include <tickbox.h>\nint main(void) { tbx_client_free(NULL); return 0; }\n"
    assert output_of(compiler, *STRICT, f"-std={standard}", "-I", INCLUDE, "-x", language, "-", "-L", OPTIMISED,
                     "-ltickbox", input=source, cwd=tmp_path) == ""


@pytest.mark.parametrize("pattern, replacement", [
    (r"(const char \*name; [^\n]*\n).*?(} tbx_client_options;)", r"\1\2"),
    (r"} tbx_client_options;", r"double later[8]; \g<0>"),
], ids=["shorter", "longer"])
def test_a_caller_built_against_other_options_still_joins(tmp_path, server, pattern, replacement):
    header = (INCLUDE / "tickbox.h").read_text()
    (tmp_path / "tickbox.h").write_text(re.sub(pattern, replacement, header, count=1, flags=re.DOTALL))
    assert (tmp_path / "tickbox.h").read_text() != header
    assert run_c(tmp_path, include=tmp_path, body=f"""
        tbx_client *client = tbx_client_connect(&(tbx_client_options){{"{server.address}", "Ada"}});
        while (waiting(client) && tbx_client_status(client) != TBX_CONNECTED) continue;
        puts(tbx_client_find(client, tbx_client_match(client)->you)->name);
        tbx_client_free(client);""") == "Ada\n"


def test_the_guides_data_is_read_and_sent(tmp_path, server):
    assert run_c(tmp_path, f"""
        tbx_client *client = tbx_client_connect(&(tbx_client_options){{"{server.address}", .create = true}});
        while (waiting(client) && tbx_client_status(client) != TBX_CONNECTED) continue;
        {guide_code("c")[1]}
        const tbx_event_info *event = NULL;
        while (!event && waiting(client))
            for (size_t i = 0; (event = tbx_client_event(client, i)) && event->type != TBX_EVENT_CUSTOM;) i++;
        puts(event->name);
        tbx_client_free(client);""") == "3\nhere7\n"


def test_walking_data_that_is_cut_short_stops_at_the_cut(tmp_path):
    assert run_c(tmp_path, """
        tbx_item item, items[] = {{TBX_ITEM_LIST, .size = 2}, {TBX_ITEM_NUMBER, 1.5}, {TBX_ITEM_BYTES, 0, "ab", 2}};
        uint8_t buffer[14];
        for (size_t cut = 0; cut <= 1; cut++) {
            tbx_data rest = tbx_data_build(buffer, sizeof buffer, items, 3);
            for (rest.size -= cut; tbx_data_next(&rest, &item);) printf("%g/%zu ", item.number, item.size);
        }
        tbx_data too_large = tbx_data_build(buffer, sizeof buffer - 1, items, 3);
        printf("%d", tbx_data_next(&too_large, &item));""") == "0/2 1.5/0 0/2 0/2 1.5/0 0"
