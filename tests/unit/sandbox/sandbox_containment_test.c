// What a script can reach, and what its failures say.
#include "script.h"

#include <stdio.h>
#include <string.h>

#define LONG_FILE "/home/somebody/games/a folder with a rather long name/and another inside it/game.lua"

TEST(only_the_harmless_globals_exist) {
    assert_returns(
        "local names = {} for name in pairs(_G) do names[#names + 1] = name end "
        "return table.concat(names, ' ')",
        "_G _VERSION assert coroutine error getmetatable ipairs math next pairs pcall print rawequal "
        "rawget rawlen rawset select setmetatable string table tonumber tostring type utf8 xpcall");
    assert_returns("return tostring(string.dump) .. tostring(('').dump)", "nilnil");
}

TEST(the_string_metatable_is_out_of_reach) {
    assert_returns("return tostring(getmetatable(''))", "false");
}

TEST(bytecode_is_refused) {
    assert_fails(RUN("\x1bLuaT"), "game.lua:1: attempt to load a binary chunk");
    assert_fails(RUN("\xef\xbb\xbf\x1bLuaT"), "game.lua:1: attempt to load a binary chunk");
}

TEST(weak_tables_and_finalizers_are_refused) {
    assert_fails(RUN("setmetatable({}, {__mode = 'k'})"), "game.lua:1: weak tables (`__mode`) are not");
    assert_fails(RUN("setmetatable({}, {__gc = true})"), "game.lua:1: finalizers (`__gc`) are not");
}

TEST(mode_and_gc_added_to_a_metatable_in_use_do_nothing) {
    assert_returns("local meta = {} local t = setmetatable({{}}, meta) setmetatable({}, meta) "
                   "meta.__mode, meta.__gc = 'v', function() collected = true end "
                   "for i = 1, 50000 do local _ = {} end return type(t[1]) .. tostring(collected)",
                   "tablenil");
}

TEST(deep_recursion_is_an_error) {
    static const char *const sources[] = {
        "local function f() return 1 + f() end f()",
        "local function f() string.gsub('a', '.', f) end f()",
        "local function f() table.sort({1, 2}, f) end f()",
        "local function f() coroutine.wrap(f)() end f()",
        "local t = setmetatable({}, {__tostring = tostring}) print(t)",
    };
    for (size_t i = 0; i < TBX_COUNT(sources); i++) {
        outcome result = RUN(sources[i], .work = 100000000, .memory = 256 << 20);
        assert_fails(result, "game.lua:1: ");
        assert_contains(result.text, "stack overflow");
    }
    char brackets[1000] = "\nreturn ";
    memset(brackets + strlen(brackets), '(', 900);
    assert_fails(RUN(brackets), "game.lua:2: ");
}

TEST(a_chain_of_closing_coroutines_is_an_error) {
    outcome result = RUN("local last for i = 1, 500 do local inner = last "
                         "last = coroutine.create(function() local _ <close> = setmetatable({}, {__close = "
                         "function() if inner then assert(coroutine.close(inner)) end end}) "
                         "coroutine.yield() end) coroutine.resume(last) end assert(coroutine.close(last))");
    assert_fails(result, "game.lua:1: ");
    assert_contains(result.text, "too many nested closes");
}

TEST(a_call_metamethod_cannot_lead_back_to_its_table) {
    assert_fails(RUN("local t = {} setmetatable(t, t) t.__call = t t()"),
                 "game.lua:1: `__call` must be a function");
}

TEST(a_table_does_not_show_its_metatable_among_its_keys) {
    assert_returns("local t = setmetatable({}, {}) assert(next(t) == nil) t.a = 1 "
                   "local out = '' for k in pairs(t) do out = out .. k end return out ",
                   "a");
}

TEST(a_metatable_shows_only_its_own_keys) {
    assert_returns("local meta = {} setmetatable({}, meta) assert(next(meta) == nil) meta.a = 1 "
                   "local out = '' for k in pairs(meta) do out = out .. k end return out",
                   "a");
}

TEST(an_error_has_its_place_and_a_traceback) {
    assert_string_equal(RUN("local function hit()\n error('ouch')\nend\nhit()").text,
                        "game.lua:2: ouch\nstack traceback:\n\t[C]: in function 'error'\n"
                        "\tgame.lua:2: in function 'hit'\n\tgame.lua:4: in main chunk");
    assert_fails(RUN("\nx = = 1"), "game.lua:2: unexpected symbol near '='");
    assert_fails(RUN("\nstring.rep()"), "game.lua:2: bad argument #1 to 'rep'");
    assert_fails(RUN("coroutine.wrap(function()\n error('inside') end)()"), "game.lua:2: inside");
}

TEST(an_error_of_any_value_has_its_place) {
    assert_fails(RUN("\nerror({})"), "game.lua:2: the error is a table value");
    assert_fails(RUN("\nerror()"), "game.lua:2: the error is a nil value");
    assert_fails(RUN("\nerror(42)"), "game.lua:2: 42");
    assert_fails(RUN("\nerror('bare', 0)"), "game.lua:2: bare");
    assert_fails(RUN("\nassert(false)"), "game.lua:2: assertion failed!");
    assert_fails(RUN("\nerror(setmetatable({}, {__tostring = function() return 'mine' end}))"),
                 "game.lua:2: mine");
    assert_fails(RUN("\nerror(setmetatable({}, {__tostring = error}))"), "game.lua:2: ");
    assert_fails(RUN("error('not enough memory', 0)"), "game.lua: not enough memory");
}

TEST(a_long_file_name_is_shown_whole) {
    for (size_t skipped = 0; skipped < 40; skipped++) {
        const char *file = &LONG_FILE[skipped];
        char opening[200];
        snprintf(opening, sizeof opening, "%s:2: ouch\n", file);
        assert_fails(RUN("\nerror('ouch')", .file = file), opening);
    }
    assert_fails(RUN("\nx = = 1", .file = LONG_FILE), LONG_FILE ":2: unexpected symbol");
    assert_fails(RUN("\nwhile true do end", .file = LONG_FILE), LONG_FILE ":2: the work budget");
}

TEST(a_bom_crlf_or_first_hash_line_changes_nothing) {
    assert_fails(RUN("\xef\xbb\xbf\nerror('x')"), "game.lua:2: x");
    assert_fails(RUN("#!/usr/bin/env tickbox\nerror('x')"), "game.lua:2: x");
    assert_fails(RUN("\xef\xbb\xbf# both\r\n\r\nerror('x')"), "game.lua:3: x");
    assert_returns("return [[a\r\nb]]", "a\nb");
    assert_returns("# nothing else", "");
    assert_returns("", "");
}

TEST(print_gives_one_short_line) {
    assert_string_equal(RUN("print(1, nil, 'a\\nb\\27', {})").printed, "1\tnil\ta b \ttable\n");
    outcome result = RUN("print(('\xc3\xa9'):rep(5000), 'more')");
    assert_in_range(strlen(result.printed), 990, 1001);
    assert_contains(result.printed, "\xc3\xa9...\n");
}

static void note_stack_and_context(lua_State *lua, void *argument) {
    *(bool *)argument = lua_gettop(lua) == 0 && tbx_sandbox_context(lua) == argument;
    lua_pushinteger(lua, 1);
}

TEST(a_sandbox_keeps_its_globals_and_outlives_a_failure) {
    bool is_right = false;
    tbx_error error;
    tbx_sandbox *sandbox =
        tbx_sandbox_new(&(tbx_sandbox_options){.memory_bytes = SCRIPT_MEMORY, .context = &is_right});
    assert_false(script_run_in(sandbox, (script){"kept = 'yes' print('unheard') while 1 do end"}).succeeded);
    assert_false(script_run_in(sandbox, (script){"local t while true do t = {t} end"}).succeeded);
    assert_string_equal(script_run_in(sandbox, (script){"return kept"}).text, "yes");
    assert_true(tbx_sandbox_run(sandbox, note_stack_and_context, &is_right, &error));
    assert_true(is_right);
    tbx_sandbox_free(sandbox);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_harmless_globals_exist),
        cmocka_unit_test(the_string_metatable_is_out_of_reach),
        cmocka_unit_test(bytecode_is_refused),
        cmocka_unit_test(weak_tables_and_finalizers_are_refused),
        cmocka_unit_test(mode_and_gc_added_to_a_metatable_in_use_do_nothing),
        cmocka_unit_test(deep_recursion_is_an_error),
        cmocka_unit_test(a_chain_of_closing_coroutines_is_an_error),
        cmocka_unit_test(a_call_metamethod_cannot_lead_back_to_its_table),
        cmocka_unit_test(a_table_does_not_show_its_metatable_among_its_keys),
        cmocka_unit_test(a_metatable_shows_only_its_own_keys),
        cmocka_unit_test(an_error_has_its_place_and_a_traceback),
        cmocka_unit_test(an_error_of_any_value_has_its_place),
        cmocka_unit_test(a_long_file_name_is_shown_whole),
        cmocka_unit_test(a_bom_crlf_or_first_hash_line_changes_nothing),
        cmocka_unit_test(print_gives_one_short_line),
        cmocka_unit_test(a_sandbox_keeps_its_globals_and_outlives_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
