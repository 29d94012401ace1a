extends Node3D
## Stands in for HTerrain: the members that import/hterrain.gd uses, by the add-on's names.


class Data:
	extends Resource
	## Heights, normals, splats and colours.
	const FORMATS: Array[Image.Format] = [Image.FORMAT_RF, Image.FORMAT_RGB8, Image.FORMAT_RGBA8, Image.FORMAT_RGBA8]
	var maps: Array[Array] = [[], [], [], []]
	var notified: Dictionary = {}
	var saved_in: String
	var _side: int = 0

	func resize(side: int) -> void:
		if side != _side:
			_side = side
			for map: int in maps.size():
				maps[map].clear()
				_edit_add_map(map)

	func _edit_add_map(map: int) -> void:
		maps[map].append(Image.create(_side, _side, false, FORMATS[map]))
		get_image(map, -1).fill(Color.WHITE)

	func save_data(directory: String) -> void:
		saved_in = directory

	func get_map_count(map: int) -> int:
		return maps[map].size()

	func get_image(map: int, index: int = 0) -> Image:
		return maps[map][index]

	func notify_region_change(rect: Rect2i, map: int, index: int = 0) -> void:
		assert(get_image(map, index).get_format() == FORMATS[map] and rect.size == Vector2i(_side, _side))
		notified[Vector2i(map, index)] = true


var data_directory: String
var shader_type: String = "Classic4Lite"
var collision_enabled: bool = true
var map_scale := Vector3.ONE
var texture_set := Resource.new()
var _data := Data.new()


func get_data() -> Data:
	return null if data_directory.is_empty() else _data


func update_collider() -> void:
	pass
