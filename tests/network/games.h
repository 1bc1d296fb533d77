// Games that several of the network tests play.
#ifndef TBX_TESTS_GAMES_H
#define TBX_TESTS_GAMES_H

// Lua as a string. It may have no comments, and neither of the operators that C takes for its own: # and //.
#define LUA(...) #__VA_ARGS__

// 16 players, 20 walls and 32 coins that come back. `settings` go in its table.
#define ARENA(settings)                                                                                 \
    "local objects = {}\n"                                                                              \
    "local function add(kind, x, y, w, h) table.insert(objects, {kind=kind, x=x, y=y, w=w, h=h}) end\n" \
    "add('wall', 0, 0, 1280, 16) add('wall', 0, 704, 1280, 16)\n"                                       \
    "add('wall', 0, 0, 16, 720) add('wall', 1264, 0, 16, 720)\n"                                        \
    "for i = 0, 15 do\n"                                                                                \
    "  local x, y, wide = 150 + i % 4 * 290, 80 + i // 4 * 160, (i + i // 4) % 2 == 0\n"                \
    "  add('wall', x, y, wide and 120 or 24, wide and 24 or 90)\n"                                      \
    "  add('spawn', x - 70, y + 30) add('coin', x + 70, y + 70) add('coin', x + 170, y - 30)\n"         \
    "end\n"                                                                                             \
    "return { world = { w = 1280, h = 720 }, objects = objects, round = { countdown = 0 },\n"           \
    "  kinds = { player = { w = 24, h = 24, control = 'top_down', speed = 200 },\n"                     \
    "            coin = { w = 12, h = 12, pickup = 1, respawn = 1 } }, " settings " }"

// An empty world: players start at 1000, 1000 and move at 240 px/s.
#define FIELD(kinds, objects, settings)                                                          \
    "return { world = { w = 100000, h = 4000 }, round = { countdown = 0 },\n"                    \
    "  kinds = { player = { w = 20, h = 20, control = 'top_down', speed = 240 }, " kinds " },\n" \
    "  objects = { { kind = 'spawn', x = 1000, y = 1000 }, " objects " }, " settings " }"

// Everything that snapshots carry, changing all the time. It numbers its events, and never ends a round.
#define BUSY_GAME(settings)                                                                                  \
    "local objects = { { kind = 'wall', x = 300, y = 200, w = 40, h = 200, name = 'door' },\n"               \
    "  { kind = 'lift', path = { { 100, 500 }, { 500, 300 }, { 700, 500 } } },\n"                            \
    "  { kind = 'log', x = 0, y = 60 }, { kind = 'ghost', x = 200, y = 100 } }\n"                            \
    "for i = 1, 4 do table.insert(objects, { kind = 'spawn', x = 150 * i, y = 150 }) end\n"                  \
    "for i = 1, 8 do table.insert(objects, { kind = 'coin', x = 90 * i, y = 100 + 40 * i }) end\n"           \
    "return { world = { w = 900, h = 600 }, objects = objects, round = { countdown = 0 },\n"                 \
    "  teams = { 'red', 'blue' }, buttons = { 'fire' },\n"                                                   \
    "  kinds = { player = { w = 20, h = 20, control = 'top_down', speed = 230, health = 2, respawn = 0.5,\n" \
    "                       dash = 500, facing = 'move' },\n"                                                \
    "    coin = { radius = 20, pickup = 1, respawn = 0.7 }, ghost = { w = 30, h = 30, vx = 77, on_edge = "   \
    "'wrap' },\n"                                                                                            \
    "    lift = { w = 80, h = 16, solid = true, speed = 90 },\n"                                             \
    "    log = { w = 120, h = 60, vx = 70, carries = true, on_edge = 'wrap' },\n"                            \
    "    shot = { radius = 4, damage = 1, on_hit = 'despawn', on_wall = 'bounce', gravity = 200, lifetime "  \
    "= 0.6 } },\n"                                                                                           \
    "  on = { press = function(match, e) match:spawn('shot', { x = e.player.x, y = e.player.y,\n"            \
    "           vx = math.random(-400, 400), vy = math.random(-400, 400), owner = e.player }) end,\n"        \
    "    pickup = function(match, e) e.player.speed = math.random(100, 300)\n"                               \
    "      e.player.shared.bonus = math.random() < 0.7 and match.tick or nil end,\n"                         \
    "    tick = function(match)\n"                                                                           \
    "      if match.tick % 5 == 0 then match.data.n = (match.data.n or 0) + 1 match:send('n', "              \
    "match.data.n) end\n"                                                                                    \
    "      if match.tick % 47 == 0 then local door = match:find('door') door.solid = not door.solid\n"       \
    "        match.shared.open = not door.solid or nil end\n"                                                \
    "      if match.tick % 31 == 0 then local ghost = match:all('ghost')[1] ghost.visible = not "            \
    "ghost.visible end\n"                                                                                    \
    "    end }, " settings " }"

#endif
