// No script gets past the budgets for work and memory.
#include "script.h"

#include <stdio.h>
#include <string.h>

#define WORK_SPENT "game.lua:1: the work budget of 100000 instructions is spent"
#define MEMORY_SPENT "game.lua:1: the memory budget of 1048576 bytes is spent"
#define BY_TIME "processor time"

#define FOREVER "function() while true do end end"
#define LIAR "setmetatable({}, {__len = function() return 1 << 40 end, __index = type, __newindex = type})"

static void assert_counted_out(const char *source) {
    outcome result = RUN(source, .work = 100000);
    if (result.succeeded || !strstr(result.text, WORK_SPENT) || strstr(result.text, BY_TIME))
        fail_msg("%s\ngave: %s", source, result.text);
}

static void assert_out_of_memory(const char *source) {
    outcome result = RUN(source, .work = 100000000);
    if (result.succeeded || strstr(result.text, MEMORY_SPENT) != result.text)
        fail_msg("%s\ngave: %s", source, result.text);
}

TEST(an_endless_loop_fails_with_its_line) {
    assert_fails(RUN("local a = 1\n\nwhile true do end", .work = 5000),
                 "game.lua:3: the work budget of 5000 instructions is spent\nstack traceback:");
}

TEST(catching_the_error_does_not_save_the_run) {
    assert_counted_out("pcall(" FOREVER ")");
    assert_counted_out("while true do pcall(" FOREVER ") end");
    assert_counted_out("xpcall(" FOREVER ", " FOREVER ")");
    assert_counted_out("xpcall(error, " FOREVER ")");
    assert_counted_out("return coroutine.resume(coroutine.create(" FOREVER "))");
    assert_string_equal(RUN("pcall(" FOREVER ") print('escaped')").printed, "");
}

TEST(metamethods_are_counted) {
    assert_counted_out("local a <close> = setmetatable({}, {__close = " FOREVER "}) while true do end");
    assert_counted_out("error(setmetatable({}, {__tostring = " FOREVER "}))");
    assert_counted_out("coroutine.wrap(function() local a <close> = setmetatable({}, {__close = " FOREVER
                       "}) while true do end end)()");
    assert_counted_out(
        "local c = coroutine.create(function() local a <close> = setmetatable({}, {__close = " FOREVER
        "}) coroutine.yield() end) coroutine.resume(c) coroutine.close(c)");
}

TEST(a_coroutine_that_spent_the_budget_cannot_be_closed_later) {
    tbx_sandbox *sandbox = tbx_sandbox_new(&(tbx_sandbox_options){.memory_bytes = SCRIPT_MEMORY});
    script first = {"c = coroutine.create(function() local a <close> = setmetatable({}, {__close = " FOREVER
                    "}) while true do end end) coroutine.resume(c)",
                    .work = 100000};
    assert_fails(script_run_in(sandbox, first), WORK_SPENT);
    assert_fails(script_run_in(sandbox, (script){"coroutine.close(c)"}), "game.lua:1: cannot close");
    tbx_sandbox_free(sandbox);
}

TEST(short_coroutines_pay_for_their_instructions) {
    outcome result =
        RUN("local function f() for i = 1, 80 do end end for i = 1, 100 do coroutine.wrap(f)() end");
    assert_true(result.succeeded);
    assert_true(result.work_used >= 8000);
}

TEST(patterns_and_searches_are_counted) {
    assert_counted_out("string.find(('a'):rep(40), ('a*'):rep(20) .. 'b')");
    assert_counted_out("string.match(('a'):rep(40), ('a?'):rep(40) .. ('a'):rep(40))");
    assert_counted_out("for _ in ('a'):rep(5000):gmatch('.-b') do end");
    assert_counted_out("string.gsub(('('):rep(5000), '%b()', '')");
    assert_counted_out("string.gsub(('a'):rep(1000), '(b?)', ('%1'):rep(1000))");
    assert_counted_out("string.find(('a'):rep(1000), '[' .. ('b'):rep(5000) .. ']')");
    assert_counted_out("string.find(('a'):rep(10000), ('a'):rep(5000) .. 'b', 1, true)");
}

TEST(table_functions_are_counted_whatever_len_says) {
    assert_counted_out("table.move({}, 1, 1 << 60, 2)");
    assert_counted_out("table.insert(" LIAR ", 1, 1)");
    assert_counted_out("table.remove(" LIAR ", 1)");
    assert_counted_out("table.concat(" LIAR ")");
    assert_counted_out("table.unpack({}, 1, 900000)");
    assert_counted_out("table.sort(setmetatable({}, {__len = function() return 1 << 30 end}))");
}

// A thousand rounds of the loop alone cost a tenth of the budget at most.
TEST(work_on_long_strings_and_lists_is_counted) {
    static const char *const steps[] = {
        "s:upper()",
        "s:reverse()",
        "s:sub(2)",
        "s .. s",
        "s:byte(1, -1)",
        "tonumber(s)",
        "s + 1",
        "utf8.len(s)",
        "utf8.offset(s, 9000)",
        "('%q'):format(s)",
        "('%.1s'):format(s)",
        "(''):rep(10000)",
        "('c9000'):pack('')",
        "s:packsize()",
        "pcall(string.unpack, 'z', s)",
        "table.concat({s, s})",
        "next(t)",
        "pairs(t)",
        "table.sort(t)",
        "math.max(table.unpack(t))",
        "print()",
        "utf8.codes('')(('\\x80'):rep(9000), 1)",
    };
    for (size_t i = 0; i < TBX_COUNT(steps); i++) {
        char source[256];
        snprintf(source, sizeof source,
                 "local s, t = (' '):rep(10000) .. 1, {} for i = 1, 500 do t[i] = i end "
                 "for i = 1, 1000 do pcall(function() return %s end) end",
                 steps[i]);
        assert_counted_out(source);
    }
}

TEST(comparing_huge_strings_and_copying_many_varargs_are_counted) {
    assert_counted_out("local a = ('x'):rep(1000):rep(200) local b = a:sub(1, -2) .. 'x' "
                       "for i = 1, 5000 do local _ = a == b end");
    assert_counted_out("local function f(...) for i = 1, 1000 do select('#', ...) end end "
                       "f(table.unpack({}, 1, 10000))");
}

// Each look-up walks 1,900 tables as one instruction, which no processor does in half a microsecond.
TEST(slow_instructions_that_cannot_be_counted_are_stopped_by_time) {
    outcome result = RUN("local t = {} for i = 1, 1900 do t = setmetatable({}, {__index = t}) end "
                         "while true do local _ = t.x, t.x, t.x, t.x end",
                         .work = 400000);
    assert_fails(result, "game.lua:1: the work budget of 400000 instructions is spent");
    assert_contains(result.text, BY_TIME);
}

TEST(compiling_is_counted) {
    char source[1001] = {0};
    for (size_t i = 0; i < 1000; i++) source[i] = "x = 1 + 2\n"[i % 10];
    assert_fails(RUN(source, .work = 50), "game.lua:11: the work budget");
}

TEST(ordinary_use_is_cheap) {
    outcome words = RUN("for w in ('the quick brown fox'):gmatch('%a+') do w:upper():match('^(.)(.*)$') end");
    assert_true(words.succeeded);
    assert_in_range(words.work_used, 1, 500);
    outcome sort = RUN("local t = {} for i = 1, 300 do t[i] = math.random(1000) end "
                       "table.sort(t, function(a, b) return a > b end)");
    assert_true(sort.succeeded);
    assert_in_range(sort.work_used, 1, 25000);
}

TEST(a_metatable_adds_no_work_but_that_of_its_handlers) {
    static const struct {
        const char *statement;
        int instructions; // with the loop's one, and a handler's one
    } uses[] = {
        {"local _ = plain.x", 2}, {"plain.x = nil", 2}, {"local _ = handled.x", 3}, {"handled.x = 1", 3}};
    for (size_t i = 0; i < TBX_COUNT(uses); i++) {
        char source[256];
        snprintf(source, sizeof source,
                 "local function f() end local plain, handled = setmetatable({}, {}), "
                 "setmetatable({}, {__index = f, __newindex = f}) for i = 1, 10000 do %s end",
                 uses[i].statement);
        assert_near((double)RUN(source).work_used, 10000.0 * uses[i].instructions, 300);
    }
    assert_counted_out("local t = setmetatable({}, {}) while true do t.x = t.y end");
}

TEST(a_loop_over_next_is_not_quadratic) {
    outcome result =
        RUN("local t = {} for i = 1, 2000 do t['k' .. i] = i end for k in next, t do t[k] = nil end");
    assert_true(result.succeeded);
    assert_in_range(result.work_used, 1, 100000);
}

static void charge_600(lua_State *lua, void *argument) {
    (void)argument;
    tbx_sandbox_charge(lua, 600);
}

TEST(runs_share_an_allowance_until_the_next) {
    tbx_sandbox *sandbox = tbx_sandbox_new(&(tbx_sandbox_options){.memory_bytes = SCRIPT_MEMORY});
    tbx_error error;
    tbx_sandbox_allow(sandbox, 1000);
    assert_true(tbx_sandbox_run(sandbox, charge_600, NULL, &error));
    assert_int_equal(tbx_sandbox_work_left(sandbox), 400);
    assert_false(tbx_sandbox_run(sandbox, charge_600, NULL, &error));
    assert_string_equal(error.text, "the work budget of 1000 instructions is spent");
    tbx_sandbox_allow(sandbox, INT64_MAX);
    assert_true(tbx_sandbox_run(sandbox, charge_600, NULL, &error));
    tbx_sandbox_free(sandbox);
}

TEST(every_way_to_fill_memory_names_the_budget_and_the_line) {
    assert_out_of_memory("local t = {} for i = 1, 1e9 do t[i] = i end");
    assert_out_of_memory("local t = {} for i = 1, 1e9 do t[-i] = i end");
    assert_out_of_memory("local t while true do t = {t} end");
    assert_out_of_memory("local s = 'x' while true do s = s .. s end");
    assert_out_of_memory("local s = ('x'):rep(1000):rep(300) s = s .. s .. s .. s .. s .. s .. s .. s");
    assert_out_of_memory("string.rep('x', 1 << 40)");
    assert_out_of_memory("string.pack('c2000000000', '')");
    assert_out_of_memory("string.gsub(('x'):rep(9000), '.', ('y'):rep(9000))");
    assert_out_of_memory("table.concat(" LIAR ", ('x'):rep(1000))");
    assert_out_of_memory("table.unpack({}, 1, 900000)");
    assert_out_of_memory("local function f() return 1 + f() end f()");
    assert_out_of_memory("local t = {} for i = 1, 1e9 do t[i] = coroutine.create(print) end");
}

TEST(catching_a_lack_of_memory_does_not_save_the_run) {
    assert_out_of_memory("pcall(string.rep, 'x', 1 << 40)");
    assert_out_of_memory("local s = ('x'):rep(1000):rep(400) pcall(function() return s .. s .. s end)");
    assert_out_of_memory("pcall(table.unpack, {}, 1, 900000)");
    assert_out_of_memory("coroutine.resume(coroutine.create(function() local t while 1 do t = {t} end end))");
}

TEST(garbage_near_the_memory_budget_is_no_failure) {
    outcome result = RUN("local kept = {} for i = 1, 95 do kept[i] = ('x'):rep(10000) end "
                         "for i = 1, 2000 do local _ = {kept[1]:upper()} end return 'done'",
                         .work = 10000000);
    assert_string_equal(result.text, "done");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_endless_loop_fails_with_its_line),
        cmocka_unit_test(catching_the_error_does_not_save_the_run),
        cmocka_unit_test(metamethods_are_counted),
        cmocka_unit_test(a_coroutine_that_spent_the_budget_cannot_be_closed_later),
        cmocka_unit_test(short_coroutines_pay_for_their_instructions),
        cmocka_unit_test(patterns_and_searches_are_counted),
        cmocka_unit_test(table_functions_are_counted_whatever_len_says),
        cmocka_unit_test(work_on_long_strings_and_lists_is_counted),
        cmocka_unit_test(comparing_huge_strings_and_copying_many_varargs_are_counted),
        cmocka_unit_test(slow_instructions_that_cannot_be_counted_are_stopped_by_time),
        cmocka_unit_test(compiling_is_counted),
        cmocka_unit_test(ordinary_use_is_cheap),
        cmocka_unit_test(a_metatable_adds_no_work_but_that_of_its_handlers),
        cmocka_unit_test(a_loop_over_next_is_not_quadratic),
        cmocka_unit_test(runs_share_an_allowance_until_the_next),
        cmocka_unit_test(every_way_to_fill_memory_names_the_budget_and_the_line),
        cmocka_unit_test(catching_a_lack_of_memory_does_not_save_the_run),
        cmocka_unit_test(garbage_near_the_memory_budget_is_no_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
