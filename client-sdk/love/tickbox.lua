-- The Tickbox client for LÖVE and LuaJIT: one file to copy into a game, over the C library.
--
-- Units are pixels and seconds. x, y is the top-left corner, and y points down. Everything read from a client
-- is a plain table that you may keep. Where tickbox.h has 0 or -1 for "none", this has nil.

local ffi = require "ffi"

-- BEGIN GENERATED cdef, by client-sdk/tools/generate_bindings.py
ffi.cdef [[
typedef struct tbx_client tbx_client;
typedef struct { const uint8_t *bytes; size_t size; } tbx_data;
double tbx_data_number(tbx_data data, const char *key, double fallback);
const char *tbx_data_text(tbx_data data, const char *key, char *buffer, size_t capacity);
typedef struct { const char *key; const char *text; double number; } tbx_field;
tbx_data tbx_data_pack(void *buffer, size_t capacity, const tbx_field *fields, size_t count);
typedef enum { TBX_ITEM_NIL, TBX_ITEM_BOOL, TBX_ITEM_NUMBER, TBX_ITEM_TEXT, TBX_ITEM_BYTES, TBX_ITEM_LIST, TBX_ITEM_MAP,
  } tbx_item_kind;
typedef struct { tbx_item_kind type; double number; const char *bytes; size_t size; } tbx_item;
bool tbx_data_next(tbx_data *rest, tbx_item *item);
tbx_data tbx_data_build(void *buffer, size_t capacity, const tbx_item *items, size_t count);
typedef struct { const char *address; const char *name; const char *match; bool create; bool spectate; bool list;
  tbx_data options; double timeout; double latency_ms; double jitter_ms; double loss_percent; const char *token; const
  char *server_key; bool plaintext; const char *resume; } tbx_client_options;
tbx_client *tbx_client_connect_sized(const tbx_client_options *options, size_t size);
void tbx_client_impair(tbx_client *client, double latency_ms, double jitter_ms, double loss_percent);
void tbx_client_leave(tbx_client *client);
void tbx_client_suspend(tbx_client *client);
const char *tbx_client_resume_key(const tbx_client *client);
void tbx_client_free(tbx_client *client);
typedef enum { TBX_CONNECTING, TBX_CONNECTED, TBX_RESUMING, TBX_CLOSED, } tbx_status;
tbx_status tbx_client_status(const tbx_client *client);
const char *tbx_client_reason(const tbx_client *client);
const char *tbx_client_reason_code(const tbx_client *client);
const char *tbx_client_notice(const tbx_client *client);
const char *tbx_client_notice_code(const tbx_client *client);
void tbx_client_move(tbx_client *client, double x, double y);
void tbx_client_aim(tbx_client *client, double x, double y);
bool tbx_client_button(tbx_client *client, const char *name, bool down);
tbx_status tbx_client_update(tbx_client *client);
typedef enum { TBX_STATE_LOBBY, TBX_STATE_COUNTDOWN, TBX_STATE_PLAYING, TBX_STATE_PAUSED, TBX_STATE_GAME_OVER, }
  tbx_match_phase;
typedef enum { TBX_SCORE_PLAYER, TBX_SCORE_TEAM, TBX_SCORE_SHARED, } tbx_scoring;
typedef struct { const char *code, *game, *level; double x, y, w, h; double view_w, view_h; int32_t tick_rate,
  snapshot_rate; int64_t tick; tbx_match_phase state; int32_t round, players; double time; double time_left; uint32_t
  you; uint32_t leader; bool waits_for_ready; double score; uint32_t winner; int32_t winner_team; bool all_won; tbx_data
  shared; bool result_pending; tbx_data private_values; const char *art; double score_to_win; double time_limit;
  tbx_scoring scoring; bool has_chat; } tbx_match_info;
typedef struct { uint32_t id; uint32_t tiled_id; uint32_t owner; int32_t team; const char *kind, *name; double x, y, w,
  h; double vx, vy; double facing_x, facing_y; double server_x, server_y; double score; int32_t health, max_health;
  int32_t color; int32_t priority; bool round, visible, solid, one_way; bool is_pickup, is_harmful; bool is_player,
  is_bot, is_you; bool alive, grounded, invulnerable, ready, away; bool can_jump, can_dash; tbx_data shared; double
  angle; tbx_data state; double dash_cooldown; uint32_t predicted_id; bool dashing; bool aims; } tbx_entity_info;
typedef struct { double x, y, w, h; bool one_way, visible; } tbx_wall_info;
typedef struct { const double *xy; size_t count; } tbx_points;
typedef enum { TBX_SHAPE_BOX, TBX_SHAPE_CIRCLE, TBX_SHAPE_POLYGON, TBX_SHAPE_POLYLINE, } tbx_shape_kind;
typedef struct { tbx_shape_kind type; double x, y, w, h; bool one_way, visible; tbx_points points; tbx_points triangles;
  } tbx_shape_info;
typedef struct { const char *name; double score; } tbx_team_info;
typedef struct { uint32_t id; int32_t team; const char *name; double score; bool is_bot, is_you, ready, away; bool won;
  } tbx_player_info;
typedef enum { TBX_EVENT_STATE, TBX_EVENT_PICKUP, TBX_EVENT_HIT, TBX_EVENT_DEATH, TBX_EVENT_JOIN, TBX_EVENT_LEAVE,
  TBX_EVENT_CUSTOM, TBX_EVENT_JUMP, TBX_EVENT_LAND, } tbx_event_kind;
typedef struct { tbx_event_kind type; int64_t tick; uint32_t entity, other; double value; double x, y; const char *name;
  tbx_data data; } tbx_event_info;
typedef struct { const char *code; tbx_match_phase state; int32_t players, max_players, bots, spectators; const char
  *level; const char *title; } tbx_listing;
typedef struct { double round_trip_ms; double input_latency_ms; double delay_ms; int64_t snapshots, snapshots_missed;
  int64_t corrections; int64_t inputs_confirmed, inputs_late; int64_t bytes_received, bytes_sent; int64_t resumes;
  int64_t packets_rejected; int64_t mispredictions; } tbx_stats;
const tbx_match_info *tbx_client_match(tbx_client *client);
const tbx_entity_info *tbx_client_entity(tbx_client *client, size_t index);
const tbx_entity_info *tbx_client_find(tbx_client *client, uint32_t id);
const tbx_wall_info *tbx_client_wall(tbx_client *client, size_t index);
const tbx_shape_info *tbx_client_shape(tbx_client *client, size_t index);
const tbx_team_info *tbx_client_team(tbx_client *client, size_t index);
const char *tbx_client_button_name(const tbx_client *client, size_t index);
const tbx_listing *tbx_client_listing(const tbx_client *client, size_t index);
const tbx_stats *tbx_client_stats(const tbx_client *client);
const char *tbx_client_misprediction(const tbx_client *client);
const char *tbx_client_controller_error(const tbx_client *client);
uint32_t tbx_client_level_version(const tbx_client *client);
const tbx_player_info *tbx_client_player(tbx_client *client, size_t index);
const tbx_event_info *tbx_client_event(const tbx_client *client, size_t index);
bool tbx_client_pause(tbx_client *client, bool paused);
bool tbx_client_ready(tbx_client *client, bool ready);
bool tbx_client_follow(tbx_client *client, uint32_t player);
bool tbx_client_send(tbx_client *client, const char *name, tbx_data data);
]]
-- END GENERATED

-- Finding the library

local function library_paths()
  local chosen = os.getenv("TICKBOX_LIBRARY")
  if chosen and chosen ~= "" then return { chosen } end
  local names = ({ Windows = { "tickbox.dll" }, OSX = { "libtickbox.0.dylib", "libtickbox.dylib" } })[ffi.os]
    or { "libtickbox.so.0", "libtickbox.so" }
  local folders, paths = {}, {}
  local source = debug.getinfo(1, "S").source
  local own_folder = source:match("^@(.*[/\\])") or "./"
  if love and love.filesystem then
    -- A module's path is relative to the game's root. A library cannot load from a .love file, so look beside it too.
    local game = love.filesystem.getSource() .. "/"
    folders = { game .. own_folder, game, love.filesystem.getSourceBaseDirectory() .. "/" }
  else
    folders[1] = own_folder
  end
  folders[#folders + 1] = "" -- the system's path
  for _, folder in ipairs(folders) do
    for _, name in ipairs(names) do paths[#paths + 1] = folder .. name end
  end
  return paths
end

local function load_library()
  local failures = {}
  for _, path in ipairs(library_paths()) do
    local loaded, result = pcall(ffi.load, path)
    if loaded then return result end
    failures[#failures + 1] = result
  end
  error("tickbox: could not load the client library. Put it beside the game, or set TICKBOX_LIBRARY to its path.\n  "
    .. table.concat(failures, "\n  "), 0)
end

local C = load_library()

-- A game's own data

---@alias tickbox.Data nil|boolean|number|string|table

local MAX_DATA_BYTES, MAX_NAME_BYTES, MAX_DEPTH = 256, 32, 8
local item = ffi.new("tbx_item")

local function read_value(rest)
  if not C.tbx_data_next(rest, item) then return nil end
  local kind, size = tonumber(item.type), tonumber(item.size)
  if kind == C.TBX_ITEM_BOOL then return item.number ~= 0 end
  if kind == C.TBX_ITEM_NUMBER then return item.number end
  if kind == C.TBX_ITEM_TEXT or kind == C.TBX_ITEM_BYTES then return ffi.string(item.bytes, size) end
  if kind ~= C.TBX_ITEM_LIST and kind ~= C.TBX_ITEM_MAP then return nil end
  local values = {}
  for index = 1, size do
    local key = index
    if kind == C.TBX_ITEM_MAP then key = read_value(rest) end
    local value = read_value(rest)
    if key ~= nil and key == key then values[key] = value end
  end
  return values
end

local function unpack_data(data)
  if data.size == 0 then return nil end
  return read_value(ffi.new("tbx_data", data))
end

local add_items

local function add_table(items, values, depth)
  if depth == MAX_DEPTH then return ("tables are nested past the limit of %d"):format(MAX_DEPTH) end
  local count, length = 0, 0
  for _ in pairs(values) do count = count + 1 end
  while values[length + 1] ~= nil do length = length + 1 end
  local is_list = count > 0 and count == length
  items[#items + 1] = { type = is_list and C.TBX_ITEM_LIST or C.TBX_ITEM_MAP, size = count }
  for key, value in (is_list and ipairs or pairs)(values) do
    if not is_list and type(key) ~= "string" then return "a table is a list, or has only strings for keys" end
    local fault = not is_list and add_items(items, key, depth + 1) or add_items(items, value, depth + 1)
    if fault then return fault end
  end
end

local TOO_LARGE = ("it is past the limit of %d bytes"):format(MAX_DATA_BYTES)

-- Returns what is wrong with the value, if anything.
function add_items(items, value, depth)
  local kind = type(value)
  if #items >= MAX_DATA_BYTES then return TOO_LARGE end
  if kind == "table" then return add_table(items, value, depth) end
  if kind == "boolean" then
    items[#items + 1] = { type = C.TBX_ITEM_BOOL, number = value and 1 or 0 }
  elseif kind == "string" then
    items[#items + 1] = { type = C.TBX_ITEM_TEXT, bytes = value, size = #value }
  elseif kind == "number" then
    if value ~= value or math.abs(value) == math.huge then return "a number must be finite" end
    items[#items + 1] = { type = C.TBX_ITEM_NUMBER, number = value }
  else
    return ("a %s cannot be sent"):format(kind)
  end
end

local packed = ffi.new("uint8_t[?]", MAX_DATA_BYTES)

-- The result lasts until the next call. An error points at the game's line.
local function pack_data(value, what)
  if value == nil then return ffi.new("tbx_data") end
  local items = {}
  local fault = add_items(items, value, 0)
  if not fault then
    local data = C.tbx_data_build(packed, MAX_DATA_BYTES, ffi.new("tbx_item[?]", #items, items), #items)
    if data.bytes ~= nil then return data end
  end
  error(("tickbox: bad %s: %s"):format(what, fault or TOO_LARGE), 3)
end

-- From the library's structs to tables

local function unless_zero(number)
  return number ~= 0 and number or nil
end

local function to_coordinates(points)
  local numbers = {}
  for index = 1, 2 * tonumber(points.count) do numbers[index] = points.xy[index - 1] end
  return numbers
end

local function to_color(rgb)
  if rgb < 0 then return nil end
  return { math.floor(rgb / 65536) / 255, math.floor(rgb / 256) % 256 / 255, rgb % 256 / 255 }
end

-- BEGIN GENERATED structs, by client-sdk/tools/generate_bindings.py
local ENUMS = {}
---@alias tickbox.Status
---| "connecting"
---| "connected"
---| "resuming"
---| "closed"
ENUMS.tbx_status = { [0] = "connecting", "connected", "resuming", "closed" }
---@alias tickbox.State
---| "lobby"
---| "countdown"
---| "playing"
---| "paused"
---| "game_over"
---| "unknown"
ENUMS.tbx_match_phase = { [0] = "lobby", "countdown", "playing", "paused", "game_over" }
---@alias tickbox.EventType
---| "state"
---| "pickup"
---| "hit"
---| "death"
---| "join"
---| "leave"
---| "custom"
---| "jump"
---| "land"
---| "unknown"
ENUMS.tbx_event_kind = { [0] = "state", "pickup", "hit", "death", "join", "leave", "custom", "jump", "land" }
---@alias tickbox.ShapeType
---| "box"
---| "circle"
---| "polygon"
---| "polyline"
---| "unknown"
ENUMS.tbx_shape_kind = { [0] = "box", "circle", "polygon", "polyline" }
---@alias tickbox.Scoring
---| "player"
---| "team"
---| "shared"
---| "unknown"
ENUMS.tbx_scoring = { [0] = "player", "team", "shared" }

---@class tickbox.MatchInfo
---@field code string
---@field game string
---@field level string
---The world.
---@field x number
---The world.
---@field y number
---The world.
---@field w number
---The world.
---@field h number
---How much of it the server tells of, about the player; nil for all.
---@field view_w number?
---How much of it the server tells of, about the player; nil for all.
---@field view_h number?
---@field tick_rate integer
---@field snapshot_rate integer
---Of the newest snapshot.
---@field tick integer
---@field state tickbox.State
---@field round integer
---@field players integer
---Played in this round.
---@field time number
---In this state; nil where no timer ends it.
---@field time_left number?
---Your entity's id; nil for a spectator.
---@field you integer?
---The player who may pause.
---@field leader integer?
---@field waits_for_ready boolean
---Shared by all.
---@field score number
---In game over: the id of the player who won alone, or nil.
---@field winner integer?
---In game over: the team that won, from 1, or nil.
---@field winner_team integer?
---In game over: whether everyone won.
---@field all_won boolean
---What the rules put in `match.shared`.
---@field shared table
---In game over: the server has yet to store the result, and names no winner until then.
---@field result_pending boolean
---What the rules put in your player's `private`.
---@field private_values table
---The digest of the art that the server has for this match, or "".
---@field art string
---0 for none.
---@field score_to_win number
---Of a round; 0 for none.
---@field time_limit number
---Whose score counts.
---@field scoring tickbox.Scoring
---Send "chat" with a text, and get custom events of that name.
---@field has_chat boolean

---@return tickbox.MatchInfo
local function to_match(c)
  return {
    code = ffi.string(c.code),
    game = ffi.string(c.game),
    level = ffi.string(c.level),
    x = c.x,
    y = c.y,
    w = c.w,
    h = c.h,
    view_w = unless_zero(c.view_w),
    view_h = unless_zero(c.view_h),
    tick_rate = c.tick_rate,
    snapshot_rate = c.snapshot_rate,
    tick = tonumber(c.tick),
    state = ENUMS.tbx_match_phase[tonumber(c.state)] or "unknown",
    round = c.round,
    players = c.players,
    time = c.time,
    time_left = c.time_left >= 0 and c.time_left or nil,
    you = unless_zero(c.you),
    leader = unless_zero(c.leader),
    waits_for_ready = c.waits_for_ready,
    score = c.score,
    winner = unless_zero(c.winner),
    winner_team = unless_zero(c.winner_team),
    all_won = c.all_won,
    shared = unpack_data(c.shared) or {},
    result_pending = c.result_pending,
    private_values = unpack_data(c.private_values) or {},
    art = ffi.string(c.art),
    score_to_win = c.score_to_win,
    time_limit = c.time_limit,
    scoring = ENUMS.tbx_scoring[tonumber(c.scoring)] or "unknown",
    has_chat = c.has_chat,
  }
end

---@class tickbox.EntityInfo
---Never reused in a match.
---@field id integer
---Its object's in the level, or nil.
---@field tiled_id integer?
---@field owner integer?
---From 1; nil for none.
---@field team integer?
---@field kind string
---@field name string
---Where to draw it in this frame: predicted, or interpolated.
---@field x number
---Where to draw it in this frame: predicted, or interpolated.
---@field y number
---Where to draw it in this frame: predicted, or interpolated.
---@field w number
---Where to draw it in this frame: predicted, or interpolated.
---@field h number
---@field vx number
---@field vy number
---A unit vector, where its kind has `facing`.
---@field facing_x number
---A unit vector, where its kind has `facing`.
---@field facing_y number
---As of the newest snapshot.
---@field server_x number
---As of the newest snapshot.
---@field server_y number
---@field score number
---@field health integer
---@field max_health integer
---Red, green and blue from 0 to 1, or nil for none.
---@field color number[]?
---Its kind's: drawing the lowest first, and players last, layers most games well.
---@field priority integer
---@field round boolean
---@field visible boolean
---@field solid boolean
---@field one_way boolean
---@field is_pickup boolean
---@field is_harmful boolean
---@field is_player boolean
---@field is_bot boolean
---@field is_you boolean
---@field alive boolean
---@field grounded boolean
---@field invulnerable boolean
---@field ready boolean
---@field away boolean
---Whether those buttons do anything, rules aside.
---@field can_jump boolean
---Whether those buttons do anything, rules aside.
---@field can_dash boolean
---What the rules put in its `shared`.
---@field shared table
---In radians, clockwise from +x; it turns smoothly, the short way round.
---@field angle number
---A map of its kind's `state`; of another player's, only the booleans.
---@field state table
---The time until you can dash again; 0 for others.
---@field dash_cooldown number
---Of what your controller spawned: the id that it had before the server's came; or nil.
---@field predicted_id integer?
---@field dashing boolean
---It faces where its player aims.
---@field aims boolean

---@return tickbox.EntityInfo
local function to_entity(c)
  return {
    id = c.id,
    tiled_id = unless_zero(c.tiled_id),
    owner = unless_zero(c.owner),
    team = unless_zero(c.team),
    kind = ffi.string(c.kind),
    name = ffi.string(c.name),
    x = c.x,
    y = c.y,
    w = c.w,
    h = c.h,
    vx = c.vx,
    vy = c.vy,
    facing_x = c.facing_x,
    facing_y = c.facing_y,
    server_x = c.server_x,
    server_y = c.server_y,
    score = c.score,
    health = c.health,
    max_health = c.max_health,
    color = to_color(c.color),
    priority = c.priority,
    round = c.round,
    visible = c.visible,
    solid = c.solid,
    one_way = c.one_way,
    is_pickup = c.is_pickup,
    is_harmful = c.is_harmful,
    is_player = c.is_player,
    is_bot = c.is_bot,
    is_you = c.is_you,
    alive = c.alive,
    grounded = c.grounded,
    invulnerable = c.invulnerable,
    ready = c.ready,
    away = c.away,
    can_jump = c.can_jump,
    can_dash = c.can_dash,
    shared = unpack_data(c.shared) or {},
    angle = c.angle,
    state = unpack_data(c.state) or {},
    dash_cooldown = c.dash_cooldown,
    predicted_id = unless_zero(c.predicted_id),
    dashing = c.dashing,
    aims = c.aims,
  }
end

---@class tickbox.WallInfo
---A line has no width, or no height.
---@field x number
---A line has no width, or no height.
---@field y number
---A line has no width, or no height.
---@field w number
---A line has no width, or no height.
---@field h number
---@field one_way boolean
---@field visible boolean

---@return tickbox.WallInfo
local function to_wall(c)
  return {
    x = c.x,
    y = c.y,
    w = c.w,
    h = c.h,
    one_way = c.one_way,
    visible = c.visible,
  }
end

---@class tickbox.ShapeInfo
---@field type tickbox.ShapeType
---The box around it.
---@field x number
---The box around it.
---@field y number
---The box around it.
---@field w number
---The box around it.
---@field h number
---@field one_way boolean
---@field visible boolean
---A polyline's, or a polygon's, which may be concave and wind either way.
---@field points number[]
---The triangles that fill a polygon, as three points each.
---@field triangles number[]

---@return tickbox.ShapeInfo
local function to_shape(c)
  return {
    type = ENUMS.tbx_shape_kind[tonumber(c.type)] or "unknown",
    x = c.x,
    y = c.y,
    w = c.w,
    h = c.h,
    one_way = c.one_way,
    visible = c.visible,
    points = to_coordinates(c.points),
    triangles = to_coordinates(c.triangles),
  }
end

---@class tickbox.TeamInfo
---@field name string
---@field score number

---@return tickbox.TeamInfo
local function to_team(c)
  return {
    name = ffi.string(c.name),
    score = c.score,
  }
end

---@class tickbox.PlayerInfo
---@field id integer
---From 1; nil for none.
---@field team integer?
---@field name string
---@field score number
---@field is_bot boolean
---@field is_you boolean
---@field ready boolean
---@field away boolean
---In game over.
---@field won boolean

---@return tickbox.PlayerInfo
local function to_player(c)
  return {
    id = c.id,
    team = unless_zero(c.team),
    name = ffi.string(c.name),
    score = c.score,
    is_bot = c.is_bot,
    is_you = c.is_you,
    ready = c.ready,
    away = c.away,
    won = c.won,
  }
end

---@class tickbox.EventInfo
---@field type tickbox.EventType
---@field tick integer
---Ids, or nil.
---@field entity integer?
---Ids, or nil.
---@field other integer?
---@field value number
---The centre of `entity`.
---@field x number
---The centre of `entity`.
---@field y number
---@field name string
---@field data tickbox.Data

---@return tickbox.EventInfo
local function to_event(c)
  return {
    type = ENUMS.tbx_event_kind[tonumber(c.type)] or "unknown",
    tick = tonumber(c.tick),
    entity = unless_zero(c.entity),
    other = unless_zero(c.other),
    value = c.value,
    x = c.x,
    y = c.y,
    name = ffi.string(c.name),
    data = unpack_data(c.data),
  }
end

---@class tickbox.Listing
---@field code string
---@field state tickbox.State
---@field players integer
---@field max_players integer
---@field bots integer
---@field spectators integer
---@field level string
---What the rules put in `match.shared.title`, or "".
---@field title string

---@return tickbox.Listing
local function to_listing(c)
  return {
    code = ffi.string(c.code),
    state = ENUMS.tbx_match_phase[tonumber(c.state)] or "unknown",
    players = c.players,
    max_players = c.max_players,
    bots = c.bots,
    spectators = c.spectators,
    level = ffi.string(c.level),
    title = ffi.string(c.title),
  }
end

---@class tickbox.Stats
---As the game feels it: with the waits for a tick and a frame.
---@field round_trip_ms number
---From the newest confirmed input to the snapshot that confirmed it.
---@field input_latency_ms number
---How far behind the newest snapshot others are drawn.
---@field delay_ms number
---@field snapshots integer
---@field snapshots_missed integer
---Snapshots that moved your predicted player.
---@field corrections integer
---@field inputs_confirmed integer
---@field inputs_late integer
---@field bytes_received integer
---@field bytes_sent integer
---@field resumes integer
---As forged, altered or replayed.
---@field packets_rejected integer
---Snapshots in which your player was not as predicted, whether or not that moved it.
---@field mispredictions integer

---@return tickbox.Stats
local function to_stats(c)
  return {
    round_trip_ms = c.round_trip_ms,
    input_latency_ms = c.input_latency_ms,
    delay_ms = c.delay_ms,
    snapshots = tonumber(c.snapshots),
    snapshots_missed = tonumber(c.snapshots_missed),
    corrections = tonumber(c.corrections),
    inputs_confirmed = tonumber(c.inputs_confirmed),
    inputs_late = tonumber(c.inputs_late),
    bytes_received = tonumber(c.bytes_received),
    bytes_sent = tonumber(c.bytes_sent),
    resumes = tonumber(c.resumes),
    packets_rejected = tonumber(c.packets_rejected),
    mispredictions = tonumber(c.mispredictions),
  }
end
-- END GENERATED

---@class tickbox.EventInfo
---@field from? tickbox.State The state that a "state" event left.
---@field to? tickbox.State The state that it entered.

local function to_event_with_states(c)
  local event, states = to_event(c), ENUMS.tbx_match_phase
  if event.type == "state" then event.from, event.to, event.other = states[c.other], states[c.value], nil end
  return event
end

-- Checking arguments. Each error points at the game's line.

---@class tickbox.Client
local Client = {}
Client.__index = Client

local function handle_of(client)
  if getmetatable(client) ~= Client then error("tickbox: call a client's methods with a colon", 3) end
  return client.handle or error("tickbox: this client has been closed", 3)
end

local function is_freed(client)
  return getmetatable(client) == Client and not client.handle
end

local function checked(value, wanted, name, level)
  if type(value) ~= wanted then
    error(("tickbox: %s must be a %s, not %s"):format(name, wanted, type(value)), level or 3)
  elseif wanted == "string" and value:find("\0", 1, true) then
    error(("tickbox: %s must not hold a zero byte"):format(name), level or 3)
  end
  return value
end

local function check_options(options, types)
  for key, value in pairs(checked(options, "table", "the options", 4)) do
    if not types[key] then error(("tickbox: there is no option '%s'"):format(tostring(key)), 3) end
    if types[key] ~= "any" then checked(value, types[key], key, 4) end
  end
end

-- The client

local tickbox = {}

---@class tickbox.Impairment
---@field latency_ms? number Added to the round trip.
---@field jitter_ms? number By which that varies, either way.
---@field loss_percent? number In each direction, in short bursts.
local IMPAIRMENT = { latency_ms = "number", jitter_ms = "number", loss_percent = "number" }

-- BEGIN GENERATED options, by client-sdk/tools/generate_bindings.py
---@class tickbox.ConnectOptions
---"host" or "host:port"; 127.0.0.1:7777.
---@field address? string
---Up to 32 bytes of UTF-8.
---@field name? string
---A match's code; by default, any with a free seat.
---@field match? string
---Open a private match, which others join by its code.
---@field create? boolean
---@field spectate? boolean
---Join nothing: fetch the open matches, then close with the reason "listed".
---@field list? boolean
---For the game's `join` rule; up to 256 bytes.
---@field options? tickbox.Data
---To wait for a server that does not answer; 5.
---@field timeout? number
---Added to the round trip.
---@field latency_ms? number
---By which that varies, either way.
---@field jitter_ms? number
---In each direction, in short bursts.
---@field loss_percent? number
---From your backend, for a server that has a secret; up to 768 bytes.
---@field token? string
---The server's public key, as it prints it: no other server is spoken to.
---@field server_key? string
---Do not encrypt; not with a token or a key.
---@field plaintext? boolean
---A resume key: take that seat again, in place of joining.
---@field resume? string
local OPTIONS = {
  address = "string",
  name = "string",
  match = "string",
  create = "boolean",
  spectate = "boolean",
  list = "boolean",
  options = "any",
  timeout = "number",
  latency_ms = "number",
  jitter_ms = "number",
  loss_percent = "number",
  token = "string",
  server_key = "string",
  plaintext = "boolean",
  resume = "string",
}
-- END GENERATED

---Starts to connect, and returns at once. A failure shows in the status.
---@param options? tickbox.ConnectOptions
---@return tickbox.Client
function tickbox.connect(options)
  if options == nil then options = {} end
  check_options(options, OPTIONS)
  local given = ffi.new("tbx_client_options")
  for key, value in pairs(options) do given[key] = OPTIONS[key] == "any" and pack_data(value, key) or value end
  local handle = C.tbx_client_connect_sized(given, ffi.sizeof(given))
  return setmetatable({ handle = ffi.gc(handle, C.tbx_client_free) }, Client)
end

-- BEGIN GENERATED methods, by client-sdk/tools/generate_bindings.py
---Starts to leave. Keep updating until it is closed, to be sure that the server has heard.
function Client:leave()
  C.tbx_client_leave(handle_of(self))
end

---Closes without leaving, with the reason "suspended". The seat waits for as long as after a dropped connection.
function Client:suspend()
  C.tbx_client_suspend(handle_of(self))
end

---A text with which a new client can take this one's seat, as after a reload. Empty until it has a seat. Keep it
---secret.
---@return string
function Client:resume_key()
  return (ffi.string(C.tbx_client_resume_key(handle_of(self))))
end

---Input holds until it is changed. Vectors are capped at length 1.
---@param x number
---@param y number
function Client:move(x, y)
  C.tbx_client_move(handle_of(self), checked(x, "number", "x"), checked(y, "number", "y"))
end

---Input holds until it is changed. Vectors are capped at length 1.
---@param x number
---@param y number
function Client:aim(x, y)
  C.tbx_client_aim(handle_of(self), checked(x, "number", "x"), checked(y, "number", "y"))
end

---The value that was last mispredicted, such as "state.fuel: predicted 3, server 5"; or "".
---@return string
function Client:misprediction()
  return (ffi.string(C.tbx_client_misprediction(handle_of(self))))
end

---Why this client does not run the game's controllers, and so does not predict your player; or "".
---@return string
function Client:controller_error()
  return (ffi.string(C.tbx_client_controller_error(handle_of(self))))
end

---A number that changes whenever the walls may have, and is 0 until the client has connected.
---@return integer
function Client:level_version()
  return (C.tbx_client_level_version(handle_of(self)))
end

---Heeded from the leader alone.
---@param paused boolean
---@return boolean
function Client:pause(paused)
  return (C.tbx_client_pause(handle_of(self), checked(paused, "boolean", "paused")))
end

---@param ready boolean
---@return boolean
function Client:ready(ready)
  return (C.tbx_client_ready(handle_of(self), checked(ready, "boolean", "ready")))
end

---The centre of a spectator's view.
---@param player integer
---@return boolean
function Client:follow(player)
  return (C.tbx_client_follow(handle_of(self), checked(player, "number", "player")))
end
-- END GENERATED

---Frees the client now, and tells the server if it can do so without waiting. Only `status` and `close` work
---after that.
function Client:close()
  if is_freed(self) then return end
  C.tbx_client_free(ffi.gc(handle_of(self), nil))
  self.handle = false
end

---Receives, predicts and sends. Call it at any frame rate.
---@return tickbox.Status
function Client:update()
  return ENUMS.tbx_status[tonumber(C.tbx_client_update(handle_of(self)))]
end

---@return tickbox.Status
function Client:status()
  if is_freed(self) then return "closed" end
  return ENUMS.tbx_status[tonumber(C.tbx_client_status(handle_of(self)))]
end

---Why it closed; nil until then.
---@return string? reason For a person.
---@return string? code For a program: "full", "no_such_match", "timed_out"...
function Client:reason()
  local handle = handle_of(self)
  if self:status() ~= "closed" then return nil end
  return ffi.string(C.tbx_client_reason(handle)), (ffi.string(C.tbx_client_reason_code(handle)))
end

---What the server last announced; nil until it has.
---@return string? notice For a person.
---@return string? code For a program: "draining" says that the server will stop after this round.
function Client:notice()
  local handle = handle_of(self)
  local code = ffi.string(C.tbx_client_notice_code(handle))
  if code == "" then return nil end
  return ffi.string(C.tbx_client_notice(handle)), code
end

---Replaces the simulated latency, jitter and loss.
---@param faults tickbox.Impairment
function Client:impair(faults)
  local handle = handle_of(self)
  check_options(faults, IMPAIRMENT)
  C.tbx_client_impair(handle, faults.latency_ms or 0, faults.jitter_ms or 0, faults.loss_percent or 0)
end

---A press counts even if it is released before the next update.
---@param name string
---@param down boolean
---@return boolean known Whether it is one of `buttons()`.
function Client:button(name, down)
  return (C.tbx_client_button(handle_of(self), checked(name, "string", "the name"), down and true or false))
end

-- Call this in brackets, to prevent a tail call: the collector could then free the client during the copy.
local function copy(convert, pointer)
  if pointer == nil then return nil end
  return convert(pointer)
end

---@return tickbox.MatchInfo? match Nil until it has connected.
function Client:match()
  return (copy(to_match, C.tbx_client_match(handle_of(self))))
end

---@param id integer? Nil finds nothing, so that `client:find(event.other)` is safe.
---@return tickbox.EntityInfo?
function Client:find(id)
  local handle = handle_of(self)
  if id == nil then return nil end
  return (copy(to_entity, C.tbx_client_find(handle, checked(id, "number", "the id"))))
end

---@return tickbox.EntityInfo? player Nil for a spectator, and until it has connected.
function Client:you()
  local match = C.tbx_client_match(handle_of(self))
  return match ~= nil and self:find(match.you) or nil
end

---@return tickbox.Stats
function Client:stats()
  return (to_stats(C.tbx_client_stats(handle_of(self))))
end

local function iterator(get, convert)
  return function(client)
    handle_of(client)
    local index = -1
    return function()
      index = index + 1
      return (copy(convert, get(handle_of(client), index)))
    end
  end
end

---@type fun(self: tickbox.Client): fun(): tickbox.EntityInfo? Oldest first, each where to draw it in this frame.
Client.entities = iterator(C.tbx_client_entity, to_entity)
---@type fun(self: tickbox.Client): fun(): tickbox.WallInfo? The walls as boxes, with slopes as steps.
Client.walls = iterator(C.tbx_client_wall, to_wall)
---@type fun(self: tickbox.Client): fun(): tickbox.ShapeInfo? The walls in their true shapes.
Client.shapes = iterator(C.tbx_client_shape, to_shape)
---@type fun(self: tickbox.Client): fun(): tickbox.PlayerInfo? Oldest first: all of them, if the game has a roster.
Client.players = iterator(C.tbx_client_player, to_player)
---@type fun(self: tickbox.Client): fun(): tickbox.TeamInfo? From team 1.
Client.teams = iterator(C.tbx_client_team, to_team)
---@type fun(self: tickbox.Client): fun(): string? "jump", "dash" and the game's own.
Client.buttons = iterator(C.tbx_client_button_name, ffi.string)
---@type fun(self: tickbox.Client): fun(): tickbox.EventInfo? The events of the last update.
Client.events = iterator(C.tbx_client_event, to_event_with_states)
---@type fun(self: tickbox.Client): fun(): tickbox.Listing? What the `list` option fetched.
Client.listings = iterator(C.tbx_client_listing, to_listing)

---Sends to the game's `message` rule. Returns false if the client is not connected.
---@param name string Up to 32 bytes.
---@param data? tickbox.Data Up to 256 bytes once packed.
---@return boolean
function Client:send(name, data)
  local handle = handle_of(self)
  if #checked(name, "string", "the name") == 0 or #name > MAX_NAME_BYTES then
    error(("tickbox: a message's name is 1 to %d bytes"):format(MAX_NAME_BYTES), 2)
  end
  return (C.tbx_client_send(handle, name, pack_data(data, "data")))
end

return tickbox
