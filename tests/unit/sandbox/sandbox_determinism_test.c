// A script does the same in every state, whatever its addresses and hash seed.
#include "script.h"

#include <lauxlib.h>
#include <string.h>

#define MIXED_TABLE                                                                                   \
    "local t = {b = 1, a = 1, B = 1, ab = 1, [true] = 1, [false] = 1, [2] = 1, [-1] = 1, [1.5] = 1, " \
    "[math.maxinteger] = 1, [2^63] = 1, [-1/0] = 1, [{}] = 1} local out = '' "
#define MIXED_ORDER "-inf -1 1.5 2 9223372036854775807 9.2233720368548e+18 B a ab b false true table "

TEST(pairs_and_next_give_keys_in_order) {
    assert_returns(MIXED_TABLE "for k in pairs(t) do out = out .. tostring(k) .. ' ' end return out",
                   MIXED_ORDER);
    assert_returns(MIXED_TABLE "for k in next, t do out = out .. tostring(k) .. ' ' end return out",
                   MIXED_ORDER);
}

TEST(a_traversal_sees_removals_and_changes) {
    assert_returns("local t, out = {a = 1, b = 2, c = 3}, '' "
                   "for k, v in pairs(t) do t[k], t.b = nil, nil t.c = t.c and 9 out = out .. k .. v end "
                   "return out",
                   "a1c9");
    assert_returns(
        "local t, out = {a = 1, b = 2, c = 3, d = 4}, '' "
        "for k in next, t do t[k], t.c = nil, nil out = out .. k .. tostring(next(t)) end return out",
        "abbddnil");
}

TEST(traversals_of_one_table_can_nest_and_restart) {
    assert_returns("local t, out = {a = 1, b = 2}, '' "
                   "for j in next, t do for k in next, t do out = out .. j .. k .. ' ' end end return out",
                   "aa ab ba bb ");
    assert_returns(
        "local t = {a = 1, b = 1, d = 1} next(t, 'a') t.c = 1 return (next(t, next(t, (next(t)))))", "c");
}

static int entity_order(lua_State *lua) {
    lua_pushinteger(lua, *(lua_Integer *)lua_touserdata(lua, 1));
    return 1;
}

static int new_entity(lua_State *lua) {
    *(lua_Integer *)lua_newuserdatauv(lua, sizeof(lua_Integer), 0) = lua_tointeger(lua, 1);
    if (luaL_newmetatable(lua, "entity")) {
        lua_pushcfunction(lua, entity_order);
        lua_setfield(lua, -2, "__order");
    }
    lua_setmetatable(lua, -2);
    return 1;
}

static int list_keys(lua_State *lua) {
    lua_pushinteger(lua, tbx_sandbox_push_keys(lua, -1));
    return 2;
}

static void add_host_functions(lua_State *lua) {
    lua_register(lua, "entity", new_entity);
    lua_register(lua, "keys", list_keys);
}

TEST(userdata_with_an_order_come_before_other_objects) {
    outcome result = RUN("local t = {[print] = 'f', [true] = 't'} "
                         "for _, id in ipairs({3, 1, 4, 5, 2}) do t[entity(id)] = id end "
                         "local out = '' for _, v in pairs(t) do out = out .. v end "
                         "for _, v in next, t do out = out .. v end return out .. tostring(entity(1))",
                         .prepare = add_host_functions);
    assert_string_equal(result.text, "t12345ft12345fentity");
}

TEST(the_host_gets_keys_in_the_same_order) {
    outcome result = RUN("local list, count = keys({z = 1, y = 1, 7, 8}) return table.concat(list) .. count",
                         .prepare = add_host_functions);
    assert_string_equal(result.text, "12yz4");
}

TEST(random_numbers_follow_the_seed) {
    const char *source = "math.randomseed() return math.random(0) .. ' ' .. math.random()";
    assert_string_equal(RUN(source, .seed = 7).text, RUN(source, .seed = 7).text);
    assert_string_not_equal(RUN(source, .seed = 7).text, RUN(source, .seed = 8).text);
    const char *reseeded = "math.randomseed(5) return math.random(0)";
    assert_string_equal(RUN(reseeded, .seed = 7).text, RUN(reseeded, .seed = 8).text);
    assert_returns("return ('%x'):format(math.random(math.mininteger, math.maxinteger))", "ee789e6aa1b965f4");
}

TEST(random_numbers_fill_their_range_and_no_more) {
    assert_returns(
        "local seen, out = {}, '' for i = 1, 500 do local x = math.random() assert(x >= 0 and x < 1) "
        "seen[math.random(3)], seen[math.random(-7, -5)] = 1, 1 end "
        "for k in pairs(seen) do out = out .. k end return out",
        "-7-6-5123");
    assert_fails(RUN("math.random(2, 1)"), "game.lua:1: bad argument #2 to 'random' (interval is empty)");
    assert_fails(RUN("math.random(1, 2, 3)"), "game.lua:1: wrong number of arguments");
}

TEST(sort_is_stable_and_survives_any_comparator) {
    assert_returns("local t = {} for i = 1, 500 do t[i] = {key = math.random(10), at = i} end "
                   "table.sort(t, function(a, b) return a.key < b.key end) "
                   "for i = 2, #t do local a, b = t[i - 1], t[i] "
                   "assert(a.key < b.key or a.key == b.key and a.at < b.at) end return #t",
                   "500");
    assert_returns("local t = {1, 2, 3, 4, 5, 6, 7} "
                   "table.sort(t, function() t[1] = nil return math.random(2) == 1 end) "
                   "table.sort(t) return table.concat(t)",
                   "1234567");
}

TEST(text_never_shows_an_address) {
    assert_returns("return ('%s %5s %%s %s %s'):format({}, print, coroutine.create(print), 0/0)",
                   "table function %s thread nan");
    assert_fails(RUN("string.format('%d %-20p', 1, {})"), "game.lua:1: '%p' is not available");
}

// States that are alive together have different addresses, and so different hash seeds.
TEST(work_is_counted_the_same_in_every_state) {
    script churn = {"local t = {} for i = 1, 1e9 do t['key' .. i % 97 .. ('x'):rep(i % 300)] = {} "
                    "for k in pairs(t) do if math.random(20) == 1 then t[k] = nil end end "
                    "for k in next, t do rounds = (rounds or 0) + #k end end"};
    tbx_sandbox *sandboxes[8];
    outcome first = {0};
    for (size_t i = 0; i < TBX_COUNT(sandboxes); i++) {
        sandboxes[i] = tbx_sandbox_new(&(tbx_sandbox_options){.memory_bytes = SCRIPT_MEMORY});
        assert_fails(script_run_in(sandboxes[i], churn), "game.lua:1: the work budget");
        outcome result = script_run_in(sandboxes[i], (script){"return rounds"});
        if (i == 0) first = result;
        assert_true(strlen(result.text) > 3);
        assert_string_equal(result.text, first.text);
    }
    for (size_t i = 0; i < TBX_COUNT(sandboxes); i++) tbx_sandbox_free(sandboxes[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_and_next_give_keys_in_order),
        cmocka_unit_test(a_traversal_sees_removals_and_changes),
        cmocka_unit_test(traversals_of_one_table_can_nest_and_restart),
        cmocka_unit_test(userdata_with_an_order_come_before_other_objects),
        cmocka_unit_test(the_host_gets_keys_in_the_same_order),
        cmocka_unit_test(random_numbers_follow_the_seed),
        cmocka_unit_test(random_numbers_fill_their_range_and_no_more),
        cmocka_unit_test(sort_is_stable_and_survives_any_comparator),
        cmocka_unit_test(text_never_shows_an_address),
        cmocka_unit_test(work_is_counted_the_same_in_every_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
