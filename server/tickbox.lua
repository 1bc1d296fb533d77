---@meta
-- luacheck: ignore 241 (the classes are only declared)
-- Type annotations for the Lua language server. Put `---@type tickbox.Game` above your game file's
-- `return`, and `---@type tickbox.Controller` above a controller's function. Units are pixels and seconds;
-- x, y is the top-left corner of a bounding box, and y points down.

---@class tickbox.Game
---@field name? string
---@field level? string A Tiled map. Give exactly one of `level`, `levels` and `world`.
---@field levels? string[] Tiled maps, played in turn.
---@field world? tickbox.Size An empty world of this size.
---@field kinds table<string, tickbox.Kind> `player` is required; `wall` and `spawn` are built in.
---@field objects? tickbox.Object[] Added after the level's own objects.
---@field tiled? table<string, string|integer|(string|integer)[]> Tiled aliases, for each kind and for `one_way`.
---@field players? tickbox.Players
---@field round? tickbox.Round
---@field teams? string[]
---@field buttons? string[] The game's own buttons. `jump` and `dash` always exist.
---@field tick_rate? integer Ticks per second, 10 to 240. Default 60.
---@field snapshot_rate? integer Snapshots per second. Must divide the tick rate. Default: the tick rate.
---@field bandwidth? integer The maximum bytes per second to each client. Default 256000.
---@field view? tickbox.View A client receives only the entities in an area of this size around its player.
---@field rewind? number How many seconds `seen_by` and `compensated` can rewind, up to 1. Default 0.4.
---@field art? boolean Serves the levels' visible tiles and their images, for clients to draw.
---@field chat? boolean Players can write to everyone in the match.
---@field data? table The initial value of `match.data`.
---@field on? tickbox.Rules

---@class tickbox.Size
---@field w number
---@field h number

---@class tickbox.View
---@field w? number Default: the whole world.
---@field h? number
---@field line_of_sight? boolean Clients are not sent what is behind walls and solids.

---@class tickbox.Players
---@field min? integer The lobby waits for this many players. Default 1.
---@field max? integer Default 16.
---@field ready? boolean The lobby also waits for every player to be ready.
---@field pause? boolean If false, no player may pause. Default true.
---@field roster? boolean Every client gets all players' names, teams and scores, whatever its view.
---@field spectators? integer Default 16, or 0 with `view.line_of_sight`.
---@field grace? number Seconds that a player is kept after its connection drops. Default 15.

---@class tickbox.Round
---@field countdown? number Seconds. Default 3.
---@field restart? number Seconds that `game_over` lasts. Default 5.
---@field time_limit? number|false Seconds of play. Default none.
---@field score_to_win? integer|false For a player, a team or the shared score. Default none.
---@field scoring? "player"|"team"|"shared" Which score also gets a player's points.

---@class tickbox.Fields
---@field w? number
---@field h? number
---@field radius? number Makes it a circle, in place of `w` and `h`.
---@field color? string|false Such as "#ffcc00".
---@field visible? boolean If false, the entity still collides but is not drawn.
---@field solid? boolean|"top"|"after_exit" "top" is a one-way platform. "after_exit" lets movers on it leave.
---@field control? "none"|"top_down"|"platformer" How input moves it.
---@field speed? number px/s, under control or along a path.
---@field jump? number px/s upward, on a press of `jump`.
---@field gravity? number px/s², downward.
---@field path? table[]|boolean Points to patrol, as { x, y }. A rule reads a boolean, and can set only false.
---@field loop? boolean If true, the path is a closed loop. Otherwise the entity goes back and forth.
---@field on_wall? "slide"|"bounce"|"despawn"|"pass"
---@field on_edge? "slide"|"bounce"|"despawn"|"wall"|"wrap" At the world's edge. The default, "wall", uses `on_wall`.
---@field collidable? boolean If false, nothing detects this entity.
---@field priority? integer Contacts with a higher priority are processed first.
---@field contacts? "all"|"first"
---@field carries? boolean If true, colliders in contact with this entity move with it.
---@field pickup? integer|false Points for the collider that takes it.
---@field damage? integer The health that the other entity in a contact loses.
---@field harmless? boolean If true, the entity is still detected but does no damage.
---@field on_hit? "none"|"bounce"|"despawn"
---@field knockback? number An impulse, in px/s, applied to whatever this entity hurts.
---@field health? integer Default 1.
---@field invulnerable? number Seconds of invulnerability after a hit. Default 1.
---@field respawn? number|false Seconds until it comes back. Default never.
---@field lifetime? number|false Seconds until it is removed. Default never.
---@field vx? number px/s at the start.
---@field vy? number px/s at the start.
---@field acceleration? number px/s² toward the input's velocity. The default, 0, is instant.
---@field friction? number Deceleration in px/s² when there is no input.
---@field max_fall? number The top falling speed, in px/s.
---@field coyote? number Seconds after leaving a ledge in which a jump still counts.
---@field jump_buffer? number Seconds before landing in which a jump counts.
---@field jump_cut? number The fraction of upward speed, 0 to 1, lost when `jump` is released.
---@field air_jumps? integer
---@field drop_through? boolean Holding down falls through one-way platforms.
---@field dash? number px/s, on a press of `dash`.
---@field dash_time? number Seconds. Default 0.15.
---@field dash_cooldown? number Seconds. Default 0.5.
---@field impulse_time? number Seconds over which an impulse fades, under control. Default 0.25.
---@field facing? "none"|"move"|"aim"
---@field predict? boolean If true, clients predict the entity instead of interpolating it.
---@field drag? number The fraction of its velocity, 0 to 1, that it loses in a second.
---@field max_slope? number The steepest ground that it can walk on, in degrees. Default 50.
---@field step_height? number The highest ledge that it walks up while grounded.
---@field mass? number|false Makes it a body. Bodies block and push each other.
---@field bounciness? number The fraction of the closing speed, 0 to 1, that a body's collision gives back.
---@field angle? number Radians, clockwise from +x. For steering and drawing: the shape does not turn.
---@field compensated? boolean If true, it hits players where its owner saw them.

---@class tickbox.KindLists
---@field detects? string[] The kinds that it is tested against. Default: all for a player, else none.
---@field pushes? string[] The kinds of body that it collides with. Default: all.

---@alias tickbox.EntityState table<string, number|boolean>

---@class tickbox.Kind: tickbox.Fields, tickbox.KindLists
---@field controller? string A Lua file in the game's folder, which the server and every client run.
---@field state? tickbox.EntityState Up to 32 starting values. With `angle`, a controller's only memory.
---@field data? table Your own values. Each entity gets a copy.

---@class tickbox.Object: tickbox.Fields, tickbox.KindLists
---@field data? table Your own values, merged over its kind's.
---@field polygon? number[][] For a wall, in place of x, y and a size: its corners, in world coordinates.
---@field polyline? number[][] For a wall, likewise: a line through these points.
---@field kind string
---@field x? number Needed unless it has a path.
---@field y? number
---@field name? string
---@field team? string

---@alias tickbox.State "lobby"|"countdown"|"playing"|"paused"|"game_over"
---@alias tickbox.Shared table<string, any> Numbers, strings, booleans and tables for clients. An entity becomes its id.
---@alias tickbox.Audience (tickbox.Entity|string)[]|tickbox.Entity|string Players and teams.

---@class tickbox.Rules
---@field join? fun(match: tickbox.Match, event: tickbox.Event) Changes to the player apply in every round.
---@field leave? fun(match: tickbox.Match, event: tickbox.Event)
---@field spawn? fun(match: tickbox.Match, event: tickbox.Event) An entity appeared or respawned.
---@field press? fun(match: tickbox.Match, event: tickbox.PressEvent)
---@field contact? fun(match: tickbox.Match, event: tickbox.ContactEvent) A pair began to overlap.
---@field bump? fun(match: tickbox.Match, event: tickbox.BumpEvent) A solid, body or edge stopped a mover.
---@field pickup? fun(match: tickbox.Match, event: tickbox.PickupEvent)
---@field hit? fun(match: tickbox.Match, event: tickbox.HitEvent)
---@field death? fun(match: tickbox.Match, event: tickbox.DeathEvent)
---@field tick? fun(match: tickbox.Match) At the end of each playing tick.
---@field message? fun(match: tickbox.Match, event: tickbox.MessageEvent) A client's message. Validate it.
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
---@field entity tickbox.Entity The entity that the event happened to.
---@field player tickbox.Entity The same entity if it is a player, otherwise nil.

---@class tickbox.PressEvent: tickbox.Event
---@field button string

---@class tickbox.ContactEvent: tickbox.Event
---@field other tickbox.Entity The entity that the collider detected.

---@class tickbox.BumpEvent: tickbox.Event
---@field other? tickbox.Entity The solid or body; nil for a static wall or the world's edge.
---@field side "left"|"right"|"top"|"bottom" The side of the mover that was stopped.

---@class tickbox.PickupEvent: tickbox.Event
---@field other tickbox.Entity The pickup.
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

---@class tickbox.WorldSpawn: tickbox.Fields, tickbox.KindLists
---@field x? number
---@field y? number
---@field cx? number The centre, in place of `x`.
---@field cy? number
---@field state? tickbox.EntityState In place of some of its kind's starting values.

---@class tickbox.Spawn: tickbox.WorldSpawn
---@field data? table Your own values, merged over its kind's.
---@field name? string
---@field owner? tickbox.Entity An entity with `damage` or `on_hit` passes through its owner and its team.
---@field team? string|false Default: the owner's.
---@field shared? tickbox.Shared
---@field visible_to? tickbox.Audience

---@class tickbox.Filter
---@field kind? string|string[] Default: all.
---@field ignore? tickbox.Entity
---@field ignore_team? string
---@field seen_by? tickbox.Entity Lag compensation: rewinds entities to where this player saw them.

---@class tickbox.Shape
---@field x? number A box's corner, or a circle's centre.
---@field y? number
---@field cx? number The centre, in place of x.
---@field cy? number
---@field w? number
---@field h? number
---@field radius? number

---@class tickbox.Area: tickbox.Shape, tickbox.Filter

---@class tickbox.Segment
---@field x number
---@field y number
---@field dx number The offset from the ray's start to its end.
---@field dy number

---@class tickbox.Ray: tickbox.Segment, tickbox.Filter

---@class tickbox.Route
---@field x number The box's top-left corner now.
---@field y number
---@field to_x number Where that corner is to end.
---@field to_y number
---@field w number
---@field h number

---@class tickbox.RayHit
---@field x number
---@field y number
---@field distance number
---@field entity? tickbox.Entity nil for a static wall.

---@class tickbox.SpawnPoint
---@field x number
---@field y number
---@field name? string
---@field team? string
---@field data table

---@class tickbox.Match
---@field state tickbox.State
---@field tick integer Increases in every state.
---@field time number Seconds of play in this round.
---@field dt number Seconds in a tick.
---@field round integer From 1.
---@field score integer The shared score. Can be set.
---@field level string
---@field next_level string Can be set.
---@field levels string[]
---@field properties table The map's custom properties.
---@field x number The world's left edge.
---@field y number The world's top edge.
---@field width number
---@field height number
---@field players tickbox.Entity[] In the order that they joined, including dead players and bots.
---@field teams string[]
---@field winners tickbox.Entity[] The players who won, alone, as a team or as a list.
---@field winner tickbox.Entity|tickbox.Entity[]|string|true|nil A player, several, a team, true for everyone, or nil.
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

---The first wall, solid or matching entity that a ray hits.
---@param ray tickbox.Ray
---@return tickbox.RayHit?
function Match:ray(ray) end

---The way for a box round walls and solids, as the points that its top-left corner passes. Nil if there is none.
---@param route tickbox.Route
---@return { x: number, y: number }[]?
function Match:route(route) end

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

---Calls a function once after this many seconds of play, unless the round ends first.
---@param seconds number
---@param call fun(match: tickbox.Match)
---@return tickbox.Timer
function Match:after(seconds, call) end

---Calls a function repeatedly until the round ends.
---@param seconds number
---@param call fun(match: tickbox.Match)
---@return tickbox.Timer
function Match:every(seconds, call) end

---Changes the state at the start of the next tick.
---@param state tickbox.State
function Match:request(state) end

---Ends the round.
---@param winner? tickbox.Audience|boolean A player, a team, a list of those, or true for everyone.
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
---@class tickbox.Entity: tickbox.Fields, tickbox.KindLists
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
---@field angle number Radians, clockwise from +x.
---@field state tickbox.EntityState The values that its kind declares.
---@field home_x number The respawn position.
---@field home_y number
---@field grounded boolean
---@field facing_x number Zero unless it has a `facing`.
---@field facing_y number
---@field health integer The current health.
---@field max_health integer
---@field safe_for number Seconds until it can be hurt.
---@field score integer
---@field team? string
---@field owner? tickbox.Entity
---@field is_player boolean
---@field is_bot boolean
---@field away boolean True while the player is disconnected but can still reconnect.
---@field account? string The `sub` of the player's join token.
---@field saved table A player's values that are kept for its account, across rounds and matches.
---@field options table The options that its client joined with. Validate them.
---@field move_x number
---@field move_y number
---@field aim_x number
---@field aim_y number
---@field data table Your own values.
---@field shared tickbox.Shared
---@field public private tickbox.Shared Of a player: values for its own client alone.
---@field visible_to? tickbox.Audience Who is told of it. Nil is everyone, and an empty list is nobody.
---@field view? tickbox.Size Of a player: the size of its view. Set nil for the game's.
local Entity = {}

---Follows another entity at its own `speed`, round walls and solids. Nil stops it.
---@param other? tickbox.Entity
function Entity:chase(other) end

---Goes at its `speed`, round walls and solids, until its centre is at this point. Nil stops it.
---@param x? number
---@param y? number
function Entity:go_to(x, y) end

---Moves the entity instantly to this position, or to the nearest free one. Clients do not interpolate the move.
---@param x number
---@param y number
function Entity:teleport(x, y) end

---Moves the entity by this offset, as far as solids allow.
---@param dx number
---@param dy number
function Entity:move(dx, dy) end

---Adds a velocity, in px/s.
---@param x number
---@param y number
function Entity:impulse(x, y) end

---Removes the entity without an event or a respawn. Players cannot be removed.
function Entity:remove() end

---@param cause? tickbox.Entity
function Entity:kill(cause) end

---@param damage integer
---@param cause? tickbox.Entity
---@return boolean hurt False if it was dead or invulnerable.
function Entity:hurt(damage, cause) end

---Puts the entity at its respawn position, alive and with full health.
function Entity:revive() end

---Gives points as a pickup would.
---@param points integer
function Entity:award(points) end

---@param button string
---@return boolean
function Entity:holding(button) end

---Like `match:after`, but the timer stops when the entity no longer exists.
---@param seconds number
---@param call fun(match: tickbox.Match, entity: tickbox.Entity)
---@return tickbox.Timer
function Entity:after(seconds, call) end

---Like `match:every`, but the timer stops when the entity no longer exists.
---@param seconds number
---@param call fun(match: tickbox.Match, entity: tickbox.Entity)
---@return tickbox.Timer
function Entity:every(seconds, call) end

---@class tickbox.Timer
local Timer = {}

function Timer:cancel() end

---What a controller's file returns. It runs on the server and in clients, and can remember only `self.state`.
---@alias tickbox.Controller fun(self: tickbox.Self, input: tickbox.Input, world: tickbox.World)

---An entity as a controller sees it. Every field of its kind can also be read.
---@class tickbox.Actor: tickbox.Fields
---@field kind string
---@field team? string
---@field x number
---@field y number
---@field cx number The centre.
---@field cy number
---@field w number
---@field h number
---@field vx number
---@field vy number
---@field angle number Radians, clockwise from +x.
---@field grounded boolean Whether it ended the last tick standing on something.
---@field dashing boolean
---@field air_jumps_left integer
---@field facing_x number Zero unless it has a `facing`.
---@field facing_y number
---@field health integer The current health.
---@field max_health integer
local Actor = {}

---Adds a velocity, in px/s. A controller can push only itself and bodies.
---@param x number
---@param y number
function Actor:impulse(x, y) end

---The entity that a controller steers.
---@class tickbox.Self: tickbox.Actor
---@field vx number Can be set.
---@field vy number Can be set.
---@field angle number Can be set. Radians, clockwise from +x.
---@field h number Can be set. The feet stay in place, and a height that does not fit is ignored.
---@field air_jumps_left integer Can be set.
---@field state tickbox.EntityState Can be set. The values that its kind declares.

---All zeros for an entity with no player.
---@class tickbox.Input
---@field move_x number
---@field move_y number
---@field aim_x number
---@field aim_y number
local Input = {}

---@param button string
---@return boolean
function Input:holding(button) end

---Whether the button went down in this tick.
---@param button string
---@return boolean
function Input:pressed(button) end

---@class tickbox.WorldFilter
---@field kind? string|string[] Default: all.
---@field ignore? tickbox.Actor `self` is always skipped.
---@field ignore_team? string

---@class tickbox.WorldArea: tickbox.Shape, tickbox.WorldFilter

---@class tickbox.WorldRay: tickbox.Segment, tickbox.WorldFilter

---@class tickbox.WorldRayHit: tickbox.RayHit
---@field entity? tickbox.Actor nil for a static wall.

---Its queries see only walls, solids, bodies and predicted kinds.
---@class tickbox.World
---@field dt number Seconds in a tick.
local World = {}

---The living, collidable entities that overlap a box or a circle, oldest first.
---@param area tickbox.WorldArea
---@return tickbox.Actor[]
function World:area(area) end

---Whether a box or a circle overlaps a wall or a solid, or reaches past the world's edge.
---@param shape tickbox.Shape
---@return boolean
function World:blocked(shape) end

---The first wall, solid or matching entity that a ray hits.
---@param ray tickbox.WorldRay
---@return tickbox.WorldRayHit?
function World:ray(ray) end

---Creates an entity that `self` owns. It first moves in the next tick.
---@param kind string
---@param fields? tickbox.WorldSpawn
function World:spawn(kind, fields) end

---Sends an event to the clients that can see `self`. Its own client gets it at once.
---@param name string
---@param data? any
function World:emit(name, data) end
