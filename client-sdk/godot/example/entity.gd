extends Node2D
## Draws any entity as its tile, or else as a plain shape.

const PLAYER_COLORS := ["ff6b6b", "5aa9ff", "6ee7a8", "ffd166", "c792ff", "ff9f5b", "5ad1e6", "f9a8d4"]
const LEAST_SPEED := 8.0

var art: LevelArt

var _entity: Dictionary
var _faces_left := false


func _draw() -> void:
	var box := Rect2(-_entity.w / 2, -_entity.h / 2, _entity.w, _entity.h)
	var sprite := _sprite()
	if sprite and art.size_of(sprite.gid):
		var flip := LevelArt.FLIPPED_ACROSS if _faces_left and not _entity.angle else 0
		for part in _fit(box, sprite):
			art.draw_tile(self, sprite.gid | flip, part, _color() if sprite.get("tint") else Color.WHITE)
	elif _entity.round:
		draw_circle(Vector2.ZERO, box.size.x / 2, _color())
	else:
		draw_rect(box, _color())
	if _entity.is_player:
		draw_set_transform(Vector2.ZERO, -rotation)
		var corner := Vector2(-60, box.position.y - 10)
		draw_string(ThemeDB.fallback_font, corner, _entity.name, HORIZONTAL_ALIGNMENT_CENTER, 120, 13)


func tickbox_update(entity: Dictionary) -> void:
	_entity = entity
	z_index = 200 if entity.is_player else clampi(entity.priority, -99, 99) + 100
	if entity.facing_x or absf(entity.vx) >= LEAST_SPEED:
		_faces_left = (entity.facing_x if entity.facing_x else entity.vx) < 0
	queue_redraw()


func _color() -> Color:
	if _entity.color >= 0:
		return Color.hex(_entity.color << 8 | 0xff)
	return Color(PLAYER_COLORS[(_entity.team - 1 if _entity.team else _entity.id) % PLAYER_COLORS.size()])


func _sprite() -> Dictionary:
	var state: Dictionary = _entity.state
	var poses := state.keys().filter(func(flag: String) -> bool: return is_same(state[flag], true))
	if _entity.can_jump and not _entity.grounded:
		poses.append("jumping")
	if Vector2(_entity.vx, _entity.vy).length() >= LEAST_SPEED:
		poses.append("running")
	return art.sprite_of(_entity, poses)


# A tile keeps its size over a smaller body, and is repeated along a long one.
func _fit(box: Rect2, sprite: Dictionary) -> Array[Rect2]:
	var size := art.size_of(sprite.gid)
	var share := box.size / size
	var cover := maxf(share.x, share.y)
	if sprite.get("stretch"):
		return [box]
	if cover >= 1.0 / 3 and cover <= 1:
		return [Rect2(Vector2(-size.x / 2, box.end.y - size.y if _entity.can_jump else -size.y / 2), size)]
	var count := roundi(cover / maxf(minf(share.x, share.y), cover / 256))
	var step := Vector2(box.size.x / count, 0) if share.x > share.y else Vector2(0, box.size.y / count)
	var parts: Array[Rect2] = []
	for index in count:
		parts.append(Rect2(box.position + step * index, box.size - step * (count - 1)))
	return parts
