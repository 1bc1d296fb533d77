class_name TickboxClient
extends Node2D
## Plays on a Tickbox server: sends the input map's actions, and keeps a child scene for each entity.
##
## Entities, events and the match are dictionaries, with the fields that tickbox.h gives them.

## There is a world to draw.
signal joined
## The walls may have changed. It also comes after [signal joined].
signal level_changed
signal state_changed(state: String)
## The node is null for a kind that has no scene.
signal entity_added(entity: Dictionary, node: Node)
signal entity_removed(entity: Dictionary, node: Node)
signal event_received(event: Dictionary)
signal notice_received(text: String, code: String)
## Answers a [method join] with [code]list = true[/code].
signal listed(matches: Array[Dictionary])
signal closed(reason: String, code: String)

const WALL_COLOR := Color("323c5e")
const ENTITY_COLOR := Color("8f9fd6")

## A [PackedScene] by kind. Its root is put at the entity's centre, and its
## [code]tickbox_update(entity)[/code] is called each frame, if it has one.
@export var scenes: Dictionary = {}
## The scene for any other kind. Without one, those are drawn as plain shapes.
@export var default_scene: PackedScene
@export var draws_walls := true
## Turn it off while a menu is open, or to give [member connection] the input yourself.
@export var reads_input := true:
	set(value):
		reads_input = value
		if _is_open:
			_send_input(false)

## Has every function of tickbox.h.
var connection := TickboxConnection.new()
## Empty until [signal joined].
var match_info: Dictionary = {}
## Your player. Empty for a spectator.
var you: Dictionary = {}
## By [code]predicted_id[/code] where there is one, and otherwise by [code]id[/code].
var entities: Dictionary = {}
var shapes: Array[Dictionary] = []

var _nodes: Dictionary = {}
var _buttons: Array = []
var _is_open := false
var _level_version := 0
var _notice := ""


func _process(_delta: float) -> void:
	if not _is_open:
		return
	if reads_input:
		_send_input(true)
	var status := connection.update()
	if connection.level_version() != 0:
		_read_world()
	if status == "closed":
		_finish()


func _draw() -> void:
	if draws_walls:
		for shape in shapes:
			_draw_shape(shape, WALL_COLOR)
	for key: int in entities:
		var entity: Dictionary = entities[key]
		if _nodes[key] == null and entity.alive:
			var color := Color.hex(entity.color << 8 | 0xff) if entity.color >= 0 else ENTITY_COLOR
			_draw_shape(entity.merged({type = "circle" if entity.round else "box"}), color)


## Takes the options of tickbox.h, such as address and name. It drops any earlier connection.
func join(options: Dictionary = {}) -> void:
	_show_entities([])
	match_info = {}
	shapes = []
	_buttons = []
	_level_version = 0
	_notice = ""
	_is_open = connection.open(options)


## [signal closed] follows, once the server has heard.
func leave() -> void:
	if _is_open:
		connection.leave()


## To the game's message rule. Returns false if nothing was sent.
func send(message: String, data: Variant = null) -> bool:
	return _is_open and connection.send(message, data)


## The scene of the entity with this id, or null.
func node_of(id: int) -> Node:
	var entity: Variant = connection.find(id) if _is_open else null
	return _nodes.get(_key_of(entity)) if entity else null


## One of the connection's lists, whole: [code]list("player")[/code].
func list(getter: StringName) -> Array:
	var items := []
	while _is_open:
		var item: Variant = connection.call(getter, items.size())
		if item == null:
			break
		items.append(item)
	return items


func _send_input(is_read: bool) -> void:
	var move := _vector("move" if InputMap.has_action("move_left") else "ui")
	var aim := _vector("aim")
	if aim == Vector2.ZERO and you.get("aims") and is_inside_tree():
		aim = _centre_of(you).direction_to(get_local_mouse_position())
	connection.move(move.x * int(is_read), move.y * int(is_read))
	connection.aim(aim.x, aim.y)
	for button: String in _buttons:
		var action := button if InputMap.has_action(button) or button != "jump" else "ui_accept"
		# A tap that began and ended since the last frame counts too.
		var is_down := _strength(action) > 0 or (InputMap.has_action(action) and Input.is_action_just_pressed(action))
		connection.button(button, is_read and is_down)


func _strength(action: String) -> float:
	return Input.get_action_strength(action) if InputMap.has_action(action) else 0.0


func _vector(prefix: String) -> Vector2:
	var across := _strength(prefix + "_right") - _strength(prefix + "_left")
	return Vector2(across, _strength(prefix + "_down") - _strength(prefix + "_up"))


# All is read before any signal, since a handler may join another match.
func _read_world() -> void:
	var before := match_info
	var events := list("event")
	var notice := [connection.notice(), connection.notice_code()]
	var is_new_level := connection.level_version() != _level_version
	match_info = connection.match()
	var now := match_info
	if is_new_level:
		_level_version = connection.level_version()
		_buttons = list("button_name")
		shapes.assign(list("shape"))
	_show_entities(list("entity"))
	if before.is_empty():
		joined.emit()
	if is_new_level:
		level_changed.emit()
	if before.get("state") != now.state:
		state_changed.emit(now.state)
	if notice[0] != _notice:
		_notice = notice[0]
		notice_received.emit(notice[0], notice[1])
	for event: Dictionary in events:
		event_received.emit(event)


func _show_entities(listed_now: Array) -> void:
	var before := entities
	entities = {}
	you = {}
	for entity: Dictionary in listed_now:
		entities[_key_of(entity)] = entity
		if entity.is_you:
			you = entity
	for key: int in before.keys().filter(func(each: int) -> bool: return each not in entities):
		var node: Variant = _nodes[key]
		_nodes.erase(key)
		entity_removed.emit(before[key], node if is_instance_valid(node) else null)
		if is_instance_valid(node):
			node.queue_free()
	for key: int in entities:
		_place(key, entities[key])
	queue_redraw()


func _place(key: int, entity: Dictionary) -> void:
	var is_new := key not in _nodes
	if is_new:
		var scene: PackedScene = scenes.get(entity.kind, default_scene)
		_nodes[key] = scene.instantiate() if scene else null
		if scene:
			add_child(_nodes[key])
	var node: Node = _nodes[key] if is_instance_valid(_nodes[key]) else null
	if node is Node2D:
		node.position = _centre_of(entity)
		node.rotation = entity.angle
		node.visible = entity.visible and entity.alive
	if node and node.has_method("tickbox_update"):
		node.tickbox_update(entity)
	if is_new:
		entity_added.emit(entity, node)


func _finish() -> void:
	if not _is_open or connection.status() != "closed":
		return
	var matches: Array[Dictionary] = []
	matches.assign(list("listing"))
	_is_open = false
	if connection.reason_code() == "listed":
		listed.emit(matches)
	else:
		closed.emit(connection.reason(), connection.reason_code())


func _draw_shape(shape: Dictionary, color: Color) -> void:
	if not shape.visible:
		return
	if shape.type == "box":
		draw_rect(Rect2(shape.x, shape.y, maxf(shape.w, 2), maxf(shape.h, 2)), color)
	elif shape.type == "circle":
		draw_circle(_centre_of(shape), shape.w / 2, color)
	else:
		var corners := _to_vectors(shape.triangles)
		for first in range(0, corners.size(), 3):
			draw_primitive(corners.slice(first, first + 3), [color], [])
		draw_polyline(_to_vectors(shape.points), color, 2)


static func _to_vectors(numbers: PackedFloat64Array) -> PackedVector2Array:
	var vectors := PackedVector2Array()
	for at in range(0, numbers.size(), 2):
		vectors.append(Vector2(numbers[at], numbers[at + 1]))
	return vectors


static func _centre_of(box: Dictionary) -> Vector2:
	return Vector2(box.x + box.w / 2, box.y + box.h / 2)


static func _key_of(entity: Dictionary) -> int:
	return entity.predicted_id if entity.predicted_id else entity.id
