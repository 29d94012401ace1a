@tool
extends EditorScript
## Adds HTerrain nodes to the open scene from the export that this script came with: choose File > Run.
##
## Run again, it replaces their heights, normals and splat maps, and keeps sculpting, textures, colours and grass.
## The add-on's types are not named, so that this file loads without it.

const ExportFolder := preload("export_folder.gd")
const Sculpting := preload("sculpting.gd")
const ADD_ON: String = "res://addons/zylann.hterrain/hterrain.gd"
## Marks the nodes that this script made with their data directory.
const MARK: StringName = &"thalweg_tile"

## HTerrainData's CHANNEL constants.
enum Map { HEIGHT, NORMAL, SPLAT, COLOUR }


func _run() -> void:
	var folder: String = (get_script() as Script).resource_path.get_base_dir().get_base_dir()
	var fault: String = import_into(EditorInterface.get_edited_scene_root(), folder)
	if fault.is_empty():
		EditorInterface.get_resource_filesystem().scan()
		EditorInterface.mark_scene_as_unsaved()
		print("Thalweg: imported. Save the scene.")
	else:
		push_error("Thalweg: " + fault)


## Returns what went wrong, or nothing.
static func import_into(scene: Node, path: String) -> String:
	if scene == null:
		return "Open the scene that is to hold the terrain first."
	if not ResourceLoader.exists(ADD_ON):
		return "Install the HTerrain add-on first."
	var folder := ExportFolder.new(path)
	if not folder.fault.is_empty():
		return folder.fault
	var settings: Dictionary = folder.settings["hterrain"]
	for tile: Dictionary in settings["tiles"]:
		folder.require([tile["height"]] + tile["splats"])
	if not folder.fault.is_empty():
		return folder.fault

	var home: String = folder.data_folder("hterrain")
	var sculpting := Sculpting.new(home, folder.settings)
	if not sculpting.fault().is_empty():
		return sculpting.fault()
	var afresh: bool = not sculpting.has_earlier_import()

	var earlier: Dictionary = {}
	for node: Node in scene.find_children("*"):
		if String(node.get_meta(MARK, "")).get_base_dir() == home:
			earlier[node.get_meta(MARK)] = node
	var textures: Resource = null
	for tile: Dictionary in settings["tiles"]:
		var tile_name: String = "x%d_z%d" % [tile["x"], tile["z"]]
		var directory: String = home.path_join(tile_name)
		var terrain: Node3D = earlier.get(directory)
		earlier.erase(directory)
		if terrain == null:
			terrain = _add_terrain(scene, tile_name, directory, tile["splats"].size())
			if textures != null:
				terrain.set("texture_set", textures)
		textures = terrain.get("texture_set")
		terrain.position = _vector(tile["position"])
		terrain.set("map_scale", _vector(settings["map_scale"]))
		var data: Resource = terrain.call("get_data")
		_fill(data, folder, tile, sculpting)
		if not folder.fault.is_empty():
			return folder.fault
		if afresh:
			_cut_padding(data, Vector2i(tile["samples"][0], tile["samples"][1]))
		data.call("save_data", directory)
		if not terrain.visible and afresh:
			terrain.show()
			terrain.set("collision_enabled", true)
		if terrain.get("collision_enabled"):
			terrain.call("update_collider")
	# A smaller export leaves terrains over. They may hold the user's work, so they are only turned off.
	for spare: Node3D in earlier.values():
		spare.hide()
		spare.set("collision_enabled", false)
	return ""


static func _add_terrain(scene: Node, tile_name: String, directory: String, splats: int) -> Node3D:
	var terrain: Node3D = (load(ADD_ON) as GDScript).new()
	terrain.name = "HTerrain_" + tile_name
	terrain.set_meta(MARK, directory)
	scene.add_child(terrain, true)
	terrain.owner = scene
	DirAccess.make_dir_recursive_absolute(directory)
	terrain.set("data_directory", directory)
	if splats > 1:
		terrain.set("shader_type", "MultiSplat16Lite")
	return terrain


static func _fill(data: Resource, folder: ExportFolder, tile: Dictionary, sculpting: Sculpting) -> void:
	var heights: Image = folder.picture(tile["height"], Image.FORMAT_RF)
	var splats: Array[Image] = []
	for file: String in tile["splats"]:
		splats.append(folder.picture(file, Image.FORMAT_RGBA8))
	if not folder.fault.is_empty():
		return

	data.call("resize", heights.get_width())
	heights = sculpting.carry(tile["height"].get_file().get_basename(), data.call("get_image", Map.HEIGHT, 0), heights)
	_replace(data, Map.HEIGHT, 0, heights)
	_replace(data, Map.NORMAL, 0, _normals(heights))
	for index: int in splats.size():
		if index == data.call("get_map_count", Map.SPLAT):
			data.call("_edit_add_map", Map.SPLAT)
		_replace(data, Map.SPLAT, index, splats[index])


## HTerrain draws no ground where its colour map is transparent.
static func _cut_padding(data: Resource, ground: Vector2i) -> void:
	var colours: Image = data.call("get_image", Map.COLOUR, 0)
	colours.fill(Color.TRANSPARENT)
	colours.fill_rect(Rect2i(Vector2i.ZERO, ground), Color.WHITE)
	data.call("notify_region_change", Rect2i(Vector2i.ZERO, colours.get_size()), Map.COLOUR, 0)


static func _replace(data: Resource, map: Map, index: int, image: Image) -> void:
	(data.call("get_image", map, index) as Image).copy_from(image)
	data.call("notify_region_change", Rect2i(Vector2i.ZERO, image.get_size()), map, index)


## Godot's bump map has the channels that HTerrain wants. It wraps round, so its last lines are replaced.
static func _normals(heights: Image) -> Image:
	var normals := Image.new()
	normals.copy_from(heights)
	normals.bump_map_to_normal_map()
	normals.convert(Image.FORMAT_RGB8)
	var side: int = normals.get_width()
	normals.blit_rect(normals, Rect2i(side - 2, 0, 1, side), Vector2i(side - 1, 0))
	normals.blit_rect(normals, Rect2i(0, side - 2, side, 1), Vector2i(0, side - 1))
	return normals


static func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
