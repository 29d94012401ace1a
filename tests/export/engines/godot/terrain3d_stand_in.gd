extends Node3D
## Stands in for Terrain3D: the members that import/terrain3d.gd uses, by the add-on's names.


class Region:
	var heights: Image
	var control: Image
	var modified: bool = false

	func get_height_map() -> Image:
		return heights

	func set_height_map(map: Image) -> void:
		heights = map

	func set_control_map(map: Image) -> void:
		control = map

	func set_modified(value: bool) -> void:
		modified = value


class Data:
	var regions: Dictionary = {}
	var saved_in: String

	func has_region(location: Vector2i) -> bool:
		return regions.has(location)

	func get_region(location: Vector2i) -> Region:
		return regions[location]

	func add_region_blank(location: Vector2i, _update: bool) -> void:
		assert(Rect2i(-16, -16, 32, 32).has_point(location))
		regions[location] = Region.new()

	func calc_height_range(_recursive: bool) -> void:
		pass

	func update_maps() -> void:
		pass

	func save_directory(directory: String) -> void:
		saved_in = directory


class TextureAsset:
	var name: String
	var albedo_texture: Texture2D
	var normal_texture: Texture2D


class Assets:
	var textures: Array[TextureAsset] = []

	func get_texture_count() -> int:
		return textures.size()

	func set_texture(id: int, texture: TextureAsset) -> void:
		textures.insert(id, texture)


var data_directory: String
var region_size: int = 1024
var vertex_spacing: float = 1.0
var data := Data.new()
var assets := Assets.new()


func change_region_size(size: int) -> void:
	region_size = size
