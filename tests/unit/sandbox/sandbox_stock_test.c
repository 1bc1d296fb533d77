// The functions that the sandbox rewrites answer as stock Lua's do.
#include "script.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>

// `pick` has a generator of its own, and `try` folds a call's results, or its failure, into `digest`.
static const char prelude[] =
    "local state, digest = 1, 0 "
    "local function draw(n) state = state * 6364136223846793005 + 1442695040888963407 "
    "  return (state >> 33) % n + 1 end "
    "local function pick(list) return list[draw(#list)] end "
    "local function join(list, most) local s = '' for i = 2, draw(most) do s = s .. pick(list) end return s "
    "end "
    "local function note(...) for i = 1, select('#', ...) do local s = tostring((select(i, ...))) "
    "  for j = 1, #s do digest = digest * 31 + s:byte(j) end digest = digest * 37 + 1 end end "
    "local function keep(ok, ...) if ok then note(...) else note('failed') end end "
    "local function try(...) keep(pcall(...)) end ";

static void assert_same_as_stock(const char *body) {
    char source[4096];
    snprintf(source, sizeof source, "%s %s return tostring(digest)", prelude, body);
    lua_State *stock = luaL_newstate();
    luaL_openlibs(stock);
    if (luaL_dostring(stock, source)) fail_msg("%s", lua_tostring(stock, -1));
    assert_string_not_equal(lua_tostring(stock, -1), "0");
    assert_string_equal(RUN(source, .work = 1000000000).text, lua_tostring(stock, -1));
    lua_close(stock);
}

TEST(patterns_match_as_in_stock_lua) {
    assert_same_as_stock(
        "local items = {'a', 'b', '.', '%a', '%D', '%s', '[ab]', '[^a]', '[a-c]', '[]]', '[%d-]', '*', '+', "
        "  '-', '?', '(', ')', '()', '(a*)', '(.)', '^', '$', '%1', '%2', '%b()', '%baa', '%f[%w]', "
        "'%f[%z]', "
        "  '%', '[', ']', '%(', '\\0'} "
        "local letters = {'a', 'a', 'b', 'c', ' ', '1', '(', ')', ']', '-', '\\0', '\\200'} "
        "local replacements = {'', 'x', '%0%0', '<%1>', '%2', '%%', '%', 7, {a = 'A', b = false, c = {}}, "
        "  function(a, b) return b or a end} "
        "for i = 1, 20000 do local s, p, from = join(letters, 10), join(items, 6), draw(14) - 5 "
        "  try(string.find, s, p) try(string.find, s, p, from, draw(2) == 1) try(string.match, s, p, from) "
        "  try(string.gsub, s, p, pick(replacements), draw(2) == 1 and draw(4) - 2 or nil) "
        "  try(function() for a, b in s:gmatch(p, from) do note(a, b) end end) end");
}

TEST(table_functions_work_as_in_stock_lua) {
    assert_same_as_stock(
        "local function at() return draw(10) - 2 end "
        "for i = 1, 3000 do local t, u = {}, {} for j = 2, draw(7) do t[j - 1] = draw(9) end "
        "  try(table.concat, t, ',', at(), at()) try(table.concat, t) try(table.unpack, t, at(), at()) "
        "  try(table.insert, t, at(), 0) try(table.insert, t, 5) try(table.insert, t) "
        "  try(table.remove, t, at()) try(table.remove, t) note(table.unpack(t)) "
        "  try(table.sort, t) table.move(t, at(), at(), at()) table.move(t, at(), at(), at(), u) "
        "  note(table.unpack(t, -2, 16)) note(table.unpack(u, -2, 16)) end "
        "local most = math.maxinteger "
        "try(table.unpack, {}, -most, most) try(table.unpack, {}, most, most) try(table.sort, {1, 'a'}) "
        "try(table.move, {}, -1, most, 1) try(table.move, {}, 1, 3, most) "
        "try(table.concat, {[most] = 'x'}, '', most, most) try(table.insert, 'text', 1)");
}

TEST(coroutines_and_xpcall_work_as_in_stock_lua) {
    assert_same_as_stock("local function closer(name) return setmetatable({}, {__close = function(_, e) "
                         "note(name, e) end}) end "
                         "local c c = coroutine.create(function(a, b) local _ <close> = closer('c') "
                         "  note(coroutine.resume(c)) try(coroutine.close, c) "
                         "  note(xpcall(function(x) note(coroutine.yield(x, b)) error(7) end, function(e) "
                         "return e + 1 end, a)) "
                         "  note(xpcall(coroutine.yield, print, 'again')) coroutine.yield() end) "
                         "for i = 1, 3 do note(coroutine.resume(c, i, 'b')) note(coroutine.status(c)) end "
                         "note(coroutine.close(c)) note(coroutine.status(c), coroutine.resume(c)) "
                         "local w = coroutine.wrap(function() local _ <close> = closer('w') "
                         "coroutine.yield(1, 2) error(3) end) "
                         "note(w()) note(pcall(w)) try(w) "
                         "c = coroutine.create(error) note(coroutine.resume(c, 4)) note(coroutine.resume(c)) "
                         "note(coroutine.close(c)) try(coroutine.yield) try(coroutine.resume, 1) "
                         "note(xpcall(math.max, print, 1, 2))");
}

TEST(tables_can_be_called_as_in_stock_lua) {
    assert_same_as_stock(
        "local meta = {} local t = setmetatable({7}, meta) try(t) "
        "function meta.__call(self, ...) return self[1], coroutine.yield(...) end "
        "local step = coroutine.wrap(function() return t(1, 2) end) note(step()) note(step(3, 4))");
}

TEST(metamethods_added_changed_and_removed_in_use_work_as_in_stock_lua) {
    assert_same_as_stock(
        "local names = {'index', 'newindex', 'len', 'eq', 'lt', 'le', 'concat', 'add', 'sub', 'mul', 'div', "
        "  'idiv', 'mod', 'pow', 'unm', 'band', 'bor', 'bxor', 'shl', 'shr', 'bnot', 'close'} "
        "local metas, values, labels = {{}, {}, {}}, {{}, {}, {}, {}, 3, '4', 'x', true}, {} "
        "for i, value in ipairs(values) do labels[value] = i end "
        "local function label(value) return labels[value] or type(value) end "
        "local function handler(id) return function(...) local a, b, c = ... "
        "  note(id, select('#', ...), label(a), label(b), label(c)) return id % 3 > 0 and id, 0 end end "
        "local operations = {function(a, b) return a[b] end, function(a, b) a[b] = b end, "
        "  function(a, b) a[b] = nil end, function(a) return #a end, function(a) return -a end, "
        "  function(a) return ~a end, function(a) local _ <close> = a end, getmetatable, "
        "  function(a, b) return a == b end, function(a, b) return a < b end, "
        "  function(a, b) return a <= b end, function(a, b) return a .. b end, "
        "  function(a, b) return a + b end, function(a, b) return a - b end, "
        "  function(a, b) return a * b end, function(a, b) return a / b end, "
        "  function(a, b) return a // b end, function(a, b) return a % b end, "
        "  function(a, b) return a ^ b end, function(a, b) return a & b end, "
        "  function(a, b) return a | b end, function(a, b) return a ~ b end, "
        "  function(a, b) return a << b end, function(a, b) return a >> b end} "
        "for i, meta in ipairs(metas) do labels[meta] = -i end "
        "for i = 1, 20000 do "
        "  pick(metas)['__' .. pick(names)] = ({handler(i), handler(i), values[draw(5)]})[draw(5)] "
        "  setmetatable(values[draw(4)], metas[draw(4)]) "
        "  local operation, a, b = pick(operations), pick(values), pick(values) "
        "  if operation == getmetatable then a = values[draw(4)] end "
        "  local ok, result = pcall(operation, a, b) note(ok, ok and (tonumber(result) or label(result))) "
        "  note(ok and result == true) "
        "end ");
}

TEST(handlers_yield_nest_and_blame_their_caller_as_in_stock_lua) {
    assert_same_as_stock(
        "local lazy = setmetatable({}, {__index = function(_, k) return coroutine.yield(k) end, "
        "  __lt = function() return coroutine.yield('less') end}) "
        "local step = coroutine.wrap(function() return lazy.x, lazy < lazy, lazy <= lazy end) "
        "note(pcall(step)) note(pcall(step, 1)) note(pcall(step, 2)) note(pcall(step, 3)) "
        "local sums = setmetatable({[0] = 0}, {__index = function(t, n) return n + t[n - 1] end}) "
        "note(sums[180]) "
        "local strict = setmetatable({}, {__newindex = function(_, k) error('no ' .. k, 2) end}) "
        "local function blame(f) note(select(2, pcall(f)):match(':%d+: .*')) end "
        "blame(function() strict.x = 1 end) blame(function() return strict < 1 end) "
        "blame(function() setmetatable({}, {})[nil] = 1 end) "
        "blame(function() return setmetatable({}, {__name = 'Ship'}) <= strict end) ");
}

TEST(metered_functions_work_as_in_stock_lua) {
    assert_same_as_stock(
        "try(string.format, '%5.2f %-4s|%q %x %c %%', 1.5, true, 'a\\n\\0', 255, 65) try(string.format, '%') "
        "try(string.format, '%', 1) try(string.format, '%d') try(string.rep, 'ab', 3, '-') try(string.rep, "
        "'a', -1) "
        "try(string.unpack, 'zi2c3', string.pack('zi2c3', 'hi', 7, 'x')) try(tonumber, '10', 2) "
        "note('10' + 1, -'2', utf8.char(233, 8364), utf8.len('h\\u{e9}'), utf8.offset('h\\u{e9}x', 3)) "
        "for at, code in utf8.codes('h\\u{e9}\\u{20ac}') do note(at, code) end "
        "for k, v in pairs(setmetatable({}, {__pairs = function() return ipairs({5, 6}) end})) do note(k, v) "
        "end "
        "try(setmetatable, setmetatable({}, {__metatable = 1}), {})");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_match_as_in_stock_lua),
        cmocka_unit_test(table_functions_work_as_in_stock_lua),
        cmocka_unit_test(coroutines_and_xpcall_work_as_in_stock_lua),
        cmocka_unit_test(tables_can_be_called_as_in_stock_lua),
        cmocka_unit_test(metamethods_added_changed_and_removed_in_use_work_as_in_stock_lua),
        cmocka_unit_test(handlers_yield_nest_and_blame_their_caller_as_in_stock_lua),
        cmocka_unit_test(metered_functions_work_as_in_stock_lua),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
