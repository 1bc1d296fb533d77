---@meta
-- luacheck: ignore 241 (the classes are only declared)
-- The game file and its rules, for the Lua language server. Put `---@type tickbox.Game` above the file's
-- `return`. Units are pixels and seconds; x, y is the top-left corner of a bounding box, and y points down.

---@class tickbox.Game
---@field name? string
---@field level? string A Tiled map. Give exactly one of `level`, `levels` and `world`.
---@field levels? string[] Tiled maps, played in turn.
---@field world? tickbox.Size An empty world of this size.
---@field kinds table<string, tickbox.Kind> `player` is required; `wall` and `spawn` are built in.
---@field objects? tickbox.Object[] Added after the level's.
---@field tiled? table<string, string|string[]> For each kind, other words that mark it in a map.
---@field players? tickbox.Players
---@field round? tickbox.Round
---@field teams? string[]
---@field buttons? string[] Besides `jump` and `dash`.
---@field tick_rate? integer Ticks a second, 10 to 240. Default 60.
---@field snapshot_rate? integer Snapshots a second: a divisor of the tick rate, which is the default.
---@field bandwidth? integer Bytes a second for each client. Default 256000.
---@field view? tickbox.Size A client is told only of what is in an area this large around its player.
---@field rewind? number The most seconds that `seen_by` looks back, up to 1. Default 0.4.
---@field data? table What `match.data` starts as.
---@field on? tickbox.Rules

---@class tickbox.Size
---@field w number
---@field h number

---@class tickbox.Players
---@field min? integer The lobby waits for this many. Default 1.
---@field max? integer Default 16.
---@field ready? boolean The lobby also waits for every player to be ready.
---@field spectators? integer Default 16.
---@field grace? number Seconds that a player is kept after its connection drops. Default 15.

---@class tickbox.Round
---@field countdown? number Seconds. Default 3.
---@field restart? number Seconds that `game_over` lasts. Default 5.
---@field time_limit? number|false Seconds of play. Default none.
---@field score_to_win? integer|false For a player, a team or the shared score. Default none.
---@field scoring? "player"|"team"|"shared" Which score also gets a player's points.

---@class tickbox.Kind
---@field w? number
---@field h? number
---@field radius? number Makes it a circle, in place of `w` and `h`.
---@field color? string|false Such as "#ffcc00".
---@field visible? boolean With false it collides and is not drawn.
---@field solid? boolean|"top" "top" is a one-way platform.
---@field control? "none"|"top_down"|"platformer" How input moves it.
---@field speed? number px/s, under control or along a path.
---@field jump? number px/s upward, on a press of `jump`.
---@field gravity? number px/s², downward.
---@field path? table[]|boolean Points to patrol, as { x, y }. A rule reads a boolean, and can set only false.
---@field loop? boolean Go round the path, not there and back.
---@field on_wall? "slide"|"bounce"|"despawn"|"pass"
---@field on_edge? "slide"|"bounce"|"despawn"|"wall"|"wrap" At the world's edge. Default "wall": as `on_wall`.
---@field detects? string[] The kinds that it is tested against. Default: all for a player, else none.
---@field collidable? boolean With false it is never detected.
---@field priority? integer Contacts come highest first.
---@field contacts? "all"|"first"
---@field carries? boolean Moves the colliders in contact with it.
---@field pickup? integer|false Points for the collider that takes it.
---@field damage? integer Health that it takes from what it meets.
---@field harmless? boolean It is detected, and hurts nobody.
---@field on_hit? "none"|"bounce"|"despawn"
---@field knockback? number px/s given to what it hurts.
---@field health? integer Default 1.
---@field invulnerable? number Seconds of safety after a hit. Default 1.
---@field respawn? number|false Seconds until it comes back. Default never.
---@field lifetime? number|false Seconds until it is removed. Default never.
---@field vx? number px/s at the start.
---@field vy? number px/s at the start.
---@field acceleration? number px/s² toward the speed asked for. Default 0: at once.
---@field friction? number px/s² of slowing, without input.
---@field max_fall? number The top falling speed, in px/s.
---@field coyote? number Seconds after leaving a ledge in which a jump still counts.
---@field jump_buffer? number Seconds before landing in which a jump counts.
---@field jump_cut? number The share of a jump's speed that letting go takes away, 0 to 1.
---@field air_jumps? integer
---@field drop_through? boolean Holding down falls through one-way platforms.
---@field dash? number px/s, on a press of `dash`.
---@field dash_time? number Seconds. Default 0.15.
---@field dash_cooldown? number Seconds. Default 0.5.
---@field impulse_time? number Seconds over which an impulse fades, under control. Default 0.25.
---@field facing? "none"|"move"|"aim"
---@field predict? boolean Clients step it themselves, and draw it in the present.
---@field data? table Your own values. Each entity gets a copy.

---@class tickbox.Object: tickbox.Kind
---@field kind string
---@field x? number Needed unless it has a path.
---@field y? number
---@field name? string
---@field team? string

---@alias tickbox.State "lobby"|"countdown"|"playing"|"paused"|"game_over"
---@alias tickbox.Shared table<string, any> Numbers, strings and booleans for clients. An entity becomes its id.

---@class tickbox.Rules
---@field join? fun(match: tickbox.Match, event: tickbox.Event) Each round starts the player as this leaves it.
---@field leave? fun(match: tickbox.Match, event: tickbox.Event)
---@field spawn? fun(match: tickbox.Match, event: tickbox.Event) An entity appeared, or came back.
---@field press? fun(match: tickbox.Match, event: tickbox.PressEvent)
---@field contact? fun(match: tickbox.Match, event: tickbox.ContactEvent) A pair began to overlap.
---@field bump? fun(match: tickbox.Match, event: tickbox.BumpEvent) A mover was newly stopped.
---@field pickup? fun(match: tickbox.Match, event: tickbox.PickupEvent)
---@field hit? fun(match: tickbox.Match, event: tickbox.HitEvent)
---@field death? fun(match: tickbox.Match, event: tickbox.DeathEvent)
---@field tick? fun(match: tickbox.Match) At the end of each playing tick.
---@field message? fun(match: tickbox.Match, event: tickbox.MessageEvent) From a client: check it.
---@field bot? fun(match: tickbox.Match, event: tickbox.Event): tickbox.BotInput? For each bot, each playing tick.
---@field enter? tickbox.StateRules
---@field exit? tickbox.StateRules

---@class tickbox.StateRules
---@field lobby? fun(match: tickbox.Match, event: tickbox.StateEvent)
---@field countdown? fun(match: tickbox.Match, event: tickbox.StateEvent)
---@field playing? fun(match: tickbox.Match, event: tickbox.StateEvent)
---@field paused? fun(match: tickbox.Match, event: tickbox.StateEvent)
---@field game_over? fun(match: tickbox.Match, event: tickbox.StateEvent)

---@class tickbox.Event
---@field entity tickbox.Entity What it happened to.
---@field player tickbox.Entity The same if that is a player, else nil.

---@class tickbox.PressEvent: tickbox.Event
---@field button string

---@class tickbox.ContactEvent: tickbox.Event
---@field other tickbox.Entity What it detected.

---@class tickbox.BumpEvent: tickbox.Event
---@field other? tickbox.Entity The solid; nil for a plain wall or the world's edge.
---@field side "left"|"right"|"top"|"bottom" Of the mover.

---@class tickbox.PickupEvent: tickbox.Event
---@field other tickbox.Entity What it took.
---@field points integer

---@class tickbox.HitEvent: tickbox.Event
---@field other? tickbox.Entity The cause.
---@field damage integer

---@class tickbox.DeathEvent: tickbox.Event
---@field other? tickbox.Entity The cause.

---@class tickbox.MessageEvent: tickbox.Event
---@field name string
---@field data any Whatever the client sent.

---@class tickbox.StateEvent
---@field from? tickbox.State nil when the match opens.
---@field to tickbox.State

---@class tickbox.BotInput
---@field move? number[] { x, y }
---@field aim? number[] { x, y }
---@field buttons? string[]

---@class tickbox.Spawn: tickbox.Kind
---@field x? number
---@field y? number
---@field cx? number The centre, in place of `x`.
---@field cy? number
---@field name? string
---@field owner? tickbox.Entity A weapon spares its owner and its team.
---@field team? string|false Default: the owner's.
---@field shared? tickbox.Shared

---@class tickbox.Filter
---@field kind? string|string[] Default: all.
---@field ignore? tickbox.Entity
---@field ignore_team? string
---@field seen_by? tickbox.Entity Look at the world as this player saw it.

---@class tickbox.Shape
---@field x number A box's corner, or a circle's centre.
---@field y number
---@field w? number
---@field h? number
---@field radius? number

---@class tickbox.Area: tickbox.Shape, tickbox.Filter

---@class tickbox.Ray: tickbox.Filter
---@field x number
---@field y number
---@field dx number To its far end.
---@field dy number

---@class tickbox.RayHit
---@field x number
---@field y number
---@field distance number
---@field entity? tickbox.Entity nil for a plain wall.

---@class tickbox.SpawnPoint
---@field x number
---@field y number
---@field name? string
---@field team? string
---@field data table

---@class tickbox.Match
---@field state tickbox.State
---@field tick integer Rises in every state.
---@field time number Seconds of play in this round.
---@field dt number Seconds in a tick.
---@field round integer From 1.
---@field score integer The shared score. Can be set.
---@field level string
---@field next_level string Can be set.
---@field levels string[]
---@field properties table The map's own.
---@field x number The world's left edge.
---@field y number The world's top edge.
---@field width number
---@field height number
---@field players tickbox.Entity[] In the order of joining, the dead and bots too.
---@field teams string[]
---@field winner tickbox.Entity|string|true|nil A player, a team, true for everyone, or nil.
---@field data table Your own values. They last from round to round.
---@field shared tickbox.Shared Lasts from round to round.
local Match = {}

---@param kind string
---@param fields? tickbox.Spawn
---@return tickbox.Entity
function Match:spawn(kind, fields) end

---The living, collidable entities that overlap a box or a circle, oldest first.
---@param area tickbox.Area
---@return tickbox.Entity[]
function Match:area(area) end

---Whether a box or a circle overlaps a wall or a solid, or reaches past the world's edge.
---@param shape tickbox.Shape
---@return boolean
function Match:blocked(shape) end

---The first wall, solid or wanted entity along a line.
---@param ray tickbox.Ray
---@return tickbox.RayHit?
function Match:ray(ray) end

---The living entities, oldest first.
---@param kind? string|string[]
---@return tickbox.Entity[]
function Match:all(kind) end

---The oldest entity of this name. Never a player.
---@param name string
---@return tickbox.Entity?
function Match:find(name) end

---@param id any
---@return tickbox.Entity?
function Match:entity(id) end

---@return tickbox.SpawnPoint[]
function Match:spawn_points() end

---Calls once, after some seconds of play, unless the round ends first.
---@param seconds number
---@param call fun(match: tickbox.Match)
---@return tickbox.Timer
function Match:after(seconds, call) end

---Calls again and again, until the round ends.
---@param seconds number
---@param call fun(match: tickbox.Match)
---@return tickbox.Timer
function Match:every(seconds, call) end

---Takes effect at the start of the next tick.
---@param state tickbox.State
function Match:request(state) end

---Ends the round.
---@param winner? tickbox.Entity|string|boolean A player, a team, or true for everyone.
function Match:finish(winner) end

---@param team string
---@return integer
function Match:team_score(team) end

---@param team string
---@param score integer
function Match:set_team_score(team, score) end

---Sends every client an event.
---@param name string
---@param data? any
function Match:send(name, data) end

---@param player tickbox.Entity
---@param name string
---@param data? any
function Match:send_to(player, name, data) end

---Sends an event to the clients that can see an entity.
---@param entity tickbox.Entity
---@param name string
---@param data? any
function Match:send_near(entity, name, data) end

---Every field of a kind can also be read and set.
---@class tickbox.Entity: tickbox.Kind
---@field id integer Never reused. Can be read after the entity has gone.
---@field exists boolean False once it is removed.
---@field alive boolean
---@field kind string Setting it resets the fields and the health.
---@field name? string
---@field tiled_id? integer
---@field x number
---@field y number
---@field cx number The centre.
---@field cy number
---@field w number
---@field h number
---@field vx number
---@field vy number
---@field home_x number Where it respawns.
---@field home_y number
---@field grounded boolean
---@field facing_x number Zero unless it has a `facing`.
---@field facing_y number
---@field health integer What it has left.
---@field max_health integer
---@field safe_for number Seconds until it can be hurt.
---@field score integer
---@field team? string
---@field owner? tickbox.Entity
---@field is_player boolean
---@field is_bot boolean
---@field away boolean Its connection has dropped, and it may yet come back.
---@field options table What its client joined with: check it.
---@field move_x number
---@field move_y number
---@field aim_x number
---@field aim_y number
---@field data table Your own values.
---@field shared tickbox.Shared
local Entity = {}

---Goes there, or to the nearest free place. Clients do not draw it gliding.
---@param x number
---@param y number
function Entity:teleport(x, y) end

---Goes by this much, as far as solids allow.
---@param dx number
---@param dy number
function Entity:move(dx, dy) end

---Adds a velocity, in px/s.
---@param x number
---@param y number
function Entity:impulse(x, y) end

---For good, and with no event. Not for players.
function Entity:remove() end

---@param cause? tickbox.Entity
function Entity:kill(cause) end

---@param damage integer
---@param cause? tickbox.Entity
---@return boolean hurt False if it was dead or safe.
function Entity:hurt(damage, cause) end

---Puts it at its home, alive and with full health.
function Entity:revive() end

---Gives points as a pickup would.
---@param points integer
function Entity:award(points) end

---@param button string
---@return boolean
function Entity:holding(button) end

---As `match:after`, but ends with the entity.
---@param seconds number
---@param call fun(match: tickbox.Match, entity: tickbox.Entity)
---@return tickbox.Timer
function Entity:after(seconds, call) end

---As `match:every`, but ends with the entity.
---@param seconds number
---@param call fun(match: tickbox.Match, entity: tickbox.Entity)
---@return tickbox.Timer
function Entity:every(seconds, call) end

---@class tickbox.Timer
local Timer = {}

function Timer:cancel() end
