class_name LevelArt
extends Node2D
## Fetches a level's art from the server, and draws its layers. It leaves out parallax and tints.

const FLIPPED_ACROSS := 0x80000000
const FLIPPED_DOWN := 0x40000000
const FLIPPED_DIAGONALLY := 0x20000000
const ID_MASK := 0x0fffffff
const ABOVE_ENTITIES := 300

var _wanted := ""
var _level: Dictionary = {}
## By gid: a texture, a region of it, and perhaps an animation.
var _tiles: Dictionary = {}


## Returns whether the art shows all the walls.
func show_level(page: String, info: Dictionary) -> bool:
	var wanted: String = info.art + info.level
	if info.art and wanted != _wanted:
		_wanted = wanted
		_level = {}
		for child in get_children():
			if child is Node2D:
				child.queue_free()
		await _load(page, info)
	return not _level.is_empty() and _level.plain_walls.is_empty()


## Empty if it has none.
func sprite_of(entity: Dictionary, poses: Array) -> Dictionary:
	var sprites: Dictionary = _level.get("sprites", {})
	var placed: int = _level.get("placed", {}).get(str(entity.tiled_id), 0)
	var sprite: Dictionary = {gid = placed, stretch = true} if placed else sprites.get(entity.kind, {})
	poses.reverse()
	for pose: String in poses:
		sprite = sprites.get(entity.kind + "." + pose, sprite)
	return sprite.merged({gid = int(sprite.gid)}, true) if sprite else {}


func size_of(gid: int) -> Vector2:
	return _tiles[gid & ID_MASK].region.size if gid & ID_MASK in _tiles else Vector2.ZERO


func draw_tile(on: CanvasItem, gid: int, box: Rect2, color := Color.WHITE) -> void:
	var tile: Dictionary = _tiles.get(gid & ID_MASK, {})
	if tile.get("period"):
		var left: float = Time.get_ticks_msec() % tile.period
		for frame: Dictionary in tile.frames:
			left -= frame.duration
			if left < 0:
				tile = _tiles.get(tile.first + int(frame.tileid), {})
				break
	if tile.is_empty():
		return
	var across := Vector2(-box.size.x if gid & FLIPPED_ACROSS else box.size.x, 0)
	var down := Vector2(0, -box.size.y if gid & FLIPPED_DOWN else box.size.y)
	var is_turned := gid & FLIPPED_DIAGONALLY
	var axes := [down, across] if is_turned else [across, down]
	on.draw_set_transform_matrix(Transform2D(axes[0], axes[1], box.get_center()))
	on.draw_texture_rect_region(tile.texture, Rect2(-0.5, -0.5, 1, 1), tile.region, color)


func _fetch(page: String, path: String) -> PackedByteArray:
	var request := HTTPRequest.new()
	add_child(request)
	request.request(page.path_join("art/" + path.uri_encode().replace("%2F", "/")))
	var answer: Array = await request.request_completed
	request.queue_free()
	return answer[3] if answer[1] == 200 else PackedByteArray()


func _fetch_json(page: String, path: String) -> Dictionary:
	var bytes := await _fetch(page, path)
	return JSON.parse_string(bytes.get_string_from_utf8()) if bytes else {}


func _load(page: String, info: Dictionary) -> void:
	var wanted := _wanted
	var index := await _fetch_json(page, "index.json")
	var levels: Array = index.get("levels", []).filter(func(each: Dictionary) -> bool: return each.name == info.level)
	if index.get("digest") != info.art or levels.is_empty():
		return
	var map := await _fetch_json(page, levels[0].map)
	var textures := {}
	for path: String in index.images:
		var image := Image.new()
		var loader := "load_%s_from_buffer" % path.get_extension().to_lower().replace("jpeg", "jpg")
		if image.has_method(loader) and image.call(loader, await _fetch(page, path)) == OK:
			textures[path] = ImageTexture.create_from_image(image)
	if wanted != _wanted or map.is_empty():
		return
	_level = levels[0]
	_tiles = {}
	for tileset: Dictionary in map.tilesets:
		_add_tiles(tileset, textures)
	RenderingServer.set_default_clear_color(Color.html(map.get("backgroundcolor", "#0b0e17").right(6)))
	for at: int in map.layers.size():
		_add_layer(map, map.layers[at], textures, ABOVE_ENTITIES if at >= _level.layers_below else -1)


func _add_tiles(tileset: Dictionary, textures: Dictionary) -> void:
	var first := int(tileset.firstgid)
	var size := Vector2(tileset.tilewidth, tileset.tileheight)
	if tileset.get("image") in textures:
		for id in int(tileset.tilecount):
			var cell := Vector2(id % int(tileset.columns), floorf(id / tileset.columns))
			var corner: Vector2 = cell * (size + Vector2.ONE * tileset.spacing) + Vector2.ONE * tileset.margin
			_tiles[first + id] = {texture = textures[tileset.image], region = Rect2(corner, size)}
	for tile: Dictionary in tileset.get("tiles", []):
		var gid := first + int(tile.id)
		if tile.get("image") in textures:
			var texture: Texture2D = textures[tile.image]
			_tiles[gid] = {texture = texture, region = Rect2(Vector2.ZERO, texture.get_size())}
		if "animation" in tile and gid in _tiles:
			var period := 0
			for frame: Dictionary in tile.animation:
				period += int(frame.duration)
			_tiles[gid].merge({first = first, frames = tile.animation, period = period})


# Each is a gid and its box. A tile stands on the bottom-left corner of its cell.
func _stamps_of(map: Dictionary, layer: Dictionary) -> Array:
	var stamps := []
	for object: Dictionary in layer.get("objects", []):
		stamps.append([int(object.gid), Rect2(object.x, object.y - object.height, object.width, object.height)])
	for block: Dictionary in layer.get("chunks", [layer] if "data" in layer else []):
		for at: int in block.data.size():
			var size := size_of(int(block.data[at]))
			var cell := Vector2(block.x + at % int(block.width), block.y + floorf(at / block.width) + 1)
			var corner := cell * Vector2(map.tilewidth, map.tileheight) - Vector2(0, size.y)
			if size:
				stamps.append([int(block.data[at]), Rect2(corner, size)])
	return stamps


# Godot keeps what a node has drawn, so only the animated tiles are drawn at each frame.
func _add_layer(map: Dictionary, layer: Dictionary, textures: Dictionary, depth: int) -> void:
	var stamps := _stamps_of(map, layer)
	for is_animated: bool in [false, true]:
		var own := stamps.filter(func(stamp: Array) -> bool: return _is_animated(stamp[0]) == is_animated)
		var node := Sprite2D.new()
		node.texture = null if is_animated else textures.get(layer.get("image"))
		node.centered = false
		node.position = Vector2(layer.offsetx, layer.offsety)
		node.modulate.a = layer.opacity
		node.z_index = depth
		node.draw.connect(_draw_stamps.bind(node, own))
		add_child(node)
		if is_animated:
			get_tree().process_frame.connect(node.queue_redraw)


func _is_animated(gid: int) -> bool:
	return "period" in _tiles.get(gid & ID_MASK, {})


func _draw_stamps(on: CanvasItem, stamps: Array) -> void:
	for stamp: Array in stamps:
		draw_tile(on, stamp[0], stamp[1])
