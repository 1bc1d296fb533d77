extends Node2D
## Plays any game, in its art: godot --path . -- [ADDRESS] [PAGE_URL] [NAME] [LAG_MS]

const KEYS := {
	move_left = [KEY_A, KEY_LEFT],
	move_right = [KEY_D, KEY_RIGHT],
	move_up = [KEY_W, KEY_UP],
	move_down = [KEY_S, KEY_DOWN],
	jump = [KEY_SPACE],
	dash = [KEY_SHIFT],
}
const OWN_KEYS := [KEY_J, KEY_K, KEY_L]
const DEFAULTS := ["127.0.0.1:7777", "http://127.0.0.1:7780", "Godot", "0"]
const MAX_FITTED := 1600  # pixels: a wider world scrolls

@onready var client: TickboxClient = $Client
@onready var art: LevelArt = $Art
@onready var camera: Camera2D = $Camera
@onready var status: Label = $Hud/Status


func _ready() -> void:
	var given := Array(OS.get_cmdline_user_args())
	given += DEFAULTS.slice(given.size())
	client.joined.connect(_bind_keys)
	client.level_changed.connect(_show_level.bind(given[1]))
	client.entity_added.connect(func(_entity: Dictionary, node: Node) -> void: node.art = art)
	client.state_changed.connect(func(_state: String) -> void: client.connection.ready(true))
	client.closed.connect(_on_closed)
	client.join({address = given[0], name = given[2], latency_ms = float(given[3])})


func _process(_delta: float) -> void:
	var info := client.match_info
	if info.is_empty():
		return
	var world := Rect2(info.x, info.y, info.w, info.h)
	var fits: bool = client.you.is_empty() or (info.w <= MAX_FITTED and not info.view_w)
	var fitting := get_viewport_rect().size / world.size
	camera.zoom = Vector2.ONE * (minf(fitting.x, fitting.y) if fits else 1.5)
	camera.position = world.get_center() if fits else Vector2(client.you.x, client.you.y)
	var lines := ["%s: %s" % [info.game, info.state.replace("_", " ")]]
	for player: Dictionary in client.list("player"):
		lines.append("%s %d" % [player.name, player.score])
	status.text = "    ".join(lines)


func _show_level(page: String) -> void:
	client.draws_walls = not await art.show_level(page, client.match_info)


func _on_closed(reason: String, _code: String) -> void:
	set_process(false)
	status.text = reason


# A real game would define its actions in the project's settings.
func _bind_keys() -> void:
	var keys := KEYS.duplicate()
	var own := client.list("button_name").filter(func(each: String) -> bool: return each not in KEYS)
	for index in mini(own.size(), OWN_KEYS.size()):
		keys[own[index]] = [OWN_KEYS[index]]
	for action: String in keys:
		InputMap.add_action(action)
		for code: Key in keys[action]:
			var key := InputEventKey.new()
			key.physical_keycode = code
			InputMap.action_add_event(action, key)
