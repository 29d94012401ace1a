@tool
extends EditorScript
## Fills the open scene's Terrain3D from the export that this script came with: choose File > Run.
##
## It adds the node if the scene has none. Of each region it replaces the heights and the control map, and
## keeps sculpting, colours and foliage. The add-on's types are not named, so that this file loads without it.

const ExportFolder := preload("export_folder.gd")
const Sculpting := preload("sculpting.gd")
const MOST_TEXTURES: int = 32


func _run() -> void:
	var folder: String = (get_script() as Script).resource_path.get_base_dir().get_base_dir()
	var scene: Node = EditorInterface.get_edited_scene_root()
	var fault: String = "Install the Terrain3D add-on first."
	if ClassDB.class_exists("Terrain3D"):
		fault = import_into(scene, folder, func(type: String) -> Object: return ClassDB.instantiate(type))
	if fault.is_empty():
		EditorInterface.mark_scene_as_unsaved()
		print("Thalweg: imported. Save the scene.")
	else:
		push_error("Thalweg: " + fault)


## Returns what went wrong, or nothing. [param make] makes an object of one of the add-on's classes.
static func import_into(scene: Node, path: String, make: Callable) -> String:
	if scene == null:
		return "Open the scene that is to hold the terrain first."
	var folder := ExportFolder.new(path)
	if not folder.fault.is_empty():
		return folder.fault
	var settings: Dictionary = folder.settings["terrain3d"]
	for entry: Dictionary in settings["pictures"]:
		folder.require([entry["height"], entry["control"]])
	if not folder.fault.is_empty():
		return folder.fault

	var terrain: Node = _find_terrain(scene)
	if terrain == null:
		terrain = make.call("Terrain3D")
		terrain.name = "Terrain3D"
		scene.add_child(terrain, true)
		terrain.owner = scene
	var directory: String = terrain.get("data_directory")
	if directory.is_empty():
		directory = folder.data_folder("terrain3d")
		DirAccess.make_dir_recursive_absolute(directory)
		terrain.set("data_directory", directory)
	var sculpting := Sculpting.new(directory, folder.settings)
	if not sculpting.fault().is_empty():
		return sculpting.fault()
	var region_size: int = settings["region_size"]
	terrain.call("change_region_size", region_size)
	terrain.set("vertex_spacing", settings["vertex_spacing"])

	var data: Object = terrain.get("data")
	for entry: Dictionary in settings["pictures"]:
		var heights: Image = folder.picture(entry["height"], Image.FORMAT_RF)
		var control: Image = folder.picture(entry["control"], Image.FORMAT_RF)
		if not folder.fault.is_empty():
			return folder.fault
		var first := Vector2i(entry["first_region"][0], entry["first_region"][1])
		_fill_regions(data, first, region_size, heights, control, sculpting)
		data.call("save_directory", directory)
	data.call("calc_height_range", true)
	data.call("update_maps")
	_add_textures(terrain.get("assets"), folder.settings["layers"], make)
	return ""


static func _find_terrain(scene: Node) -> Node:
	for node: Node in [scene] + Array(scene.find_children("*")):
		if node.has_method("change_region_size"):
			return node
	return null


## Regions are named by whole numbers. Terrain3DData.import_images would find them from metres, which may round
## into the wrong one, and would drop what they hold besides these two maps.
static func _fill_regions(
	data: Object, first: Vector2i, size: int, heights: Image, control: Image, sculpting: Sculpting
) -> void:
	for z: int in range(0, heights.get_height(), size):
		for x: int in range(0, heights.get_width(), size):
			@warning_ignore("integer_division")
			var location: Vector2i = first + Vector2i(x / size, z / size)
			var is_new: bool = not data.call("has_region", location)
			if is_new:
				data.call("add_region_blank", location, false)
			var region: Object = data.call("get_region", location)
			var current: Image = null if is_new else region.call("get_height_map")
			var fresh: Image = heights.get_region(Rect2i(x, z, size, size))
			region.call("set_height_map", sculpting.carry("x%d_z%d" % [location.x, location.y], current, fresh))
			region.call("set_control_map", control.get_region(Rect2i(x, z, size, size)))
			region.call("set_modified", true)


## Gives each layer that has no texture yet a plain colour.
static func _add_textures(assets: Object, layers: Array, make: Callable) -> void:
	var known: int = assets.call("get_texture_count")
	for id: int in range(known, mini(layers.size(), MOST_TEXTURES)):
		var colour: Array = layers[id]["colour"]
		var asset: Object = make.call("Terrain3DTextureAsset")
		asset.set("name", layers[id]["name"])
		# Terrain3D's textures must all be alike, so beside the user's it is left to fill the slot itself.
		if known == 0:
			asset.set("albedo_texture", _plain_texture(Color8(colour[0], colour[1], colour[2])))
			asset.set("normal_texture", _plain_texture(Color(0.5, 0.5, 1.0)))
		assets.call("set_texture", id, asset)


static func _plain_texture(colour: Color) -> ImageTexture:
	var image := Image.create(16, 16, true, Image.FORMAT_RGBA8)
	image.fill(colour)
	return ImageTexture.create_from_image(image)
