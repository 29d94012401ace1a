extends SceneTree
## Loads what engine_fixtures wrote, and compares each of the three terrains with the truth. With a display it also
## measures the ground that is drawn.

const EXPORT: String = "res://levels/godot"
const Terrain3dImport := preload(EXPORT + "/import/terrain3d.gd")
const HTerrainImport := preload(EXPORT + "/import/hterrain.gd")
const Terrain3dStandIn := preload("terrain3d_stand_in.gd")
const HTerrainStandIn := preload("addons/zylann.hterrain/hterrain.gd")
const STEP_M: float = 500.0 / 65535
const EXTENT_M := Vector2(1200, 800)
## Of the north-west sample.
const ORIGIN := Vector3(-1024, 0, 0)

## Each is metres east, metres south, the height, and the layers' weights.
var _probes: Array[PackedFloat64Array] = []
var _failed: bool = false


func _initialize() -> void:
	for line: String in FileAccess.get_file_as_string(EXPORT + ".txt").split("\n", false):
		_probes.append(line.split_floats(" "))
	_require(_probes.size() > 1000, "the truth was read")
	await _check_scene()
	_check_terrain3d()
	_check_hterrain()
	if not _failed:
		print("Godot: passed.")
	quit(1 if _failed else 0)


func _require(holds: bool, claim: String) -> void:
	if not holds and not _failed:
		_failed = true
		push_error("It is not so that " + claim)


func _report(what: String, worst_m: float, most_m: float = STEP_M) -> void:
	print("%s: within %.4f m; a step is %.4f m." % [what, worst_m, STEP_M])
	_require(worst_m <= most_m, what + " holds the ground")


func _place(probe: PackedFloat64Array) -> Vector3:
	return ORIGIN + Vector3(probe[0], probe[2], probe[1])


func _cast_down(world: Node3D, from: Vector3) -> Dictionary:
	var ray := PhysicsRayQueryParameters3D.create(from + Vector3(0, 500, 0), from - Vector3(0, 500, 0))
	return world.get_world_3d().direct_space_state.intersect_ray(ray)


func _check_scene() -> void:
	var preview: Node3D = (load(EXPORT + "/preview.tscn") as PackedScene).instantiate()
	root.add_child(preview)
	await physics_frame
	await physics_frame
	var world: Node3D = preview.get_node("World")
	var worst_m: float = 0
	for probe: PackedFloat64Array in _probes:
		# Just inside a cell, since a ray exactly through a vertex may slip between triangles.
		var inwards := Vector3(1 if probe[0] < 600 else -1, 0, 0.7 if probe[1] < 400 else -0.7) * 0.002
		var hit: Dictionary = _cast_down(world, _place(probe) + inwards)
		worst_m = maxf(worst_m, absf(hit["position"].y - probe[2]) if hit else INF)
	# Jolt rounds the heights that it is given.
	var physics: String = ProjectSettings.get_setting("physics/3d/physics_engine")
	_report("Collision in " + physics, worst_m, 0.05 if physics == "Jolt Physics" else STEP_M)
	for outside: Vector3 in [Vector3(EXTENT_M.x + 2, 0, 101), Vector3(101, 0, EXTENT_M.y + 2)]:
		_require(_cast_down(world, ORIGIN + outside).is_empty(), "there is no ground past the edges")
	var spawn: Vector3 = (world.get_node("Spawn") as Node3D).position
	_require(spawn.distance_to(_cast_down(world, spawn + Vector3(0.01, 0, 0.02))["position"]) < 0.1, "the spawn is on the ground")
	if DisplayServer.get_name() != "headless":
		_check_scatter(world.get_node("Scatter"))
		await _check_drawing(world)
	preview.free()


## Without a display, a MultiMesh keeps no transforms.
func _check_scatter(scatter: Node3D) -> void:
	var found: Array[Transform3D] = []
	for square: MultiMeshInstance3D in scatter.get_children(true):
		found.append(square.global_transform * square.multimesh.get_instance_transform(0))
	_require(found.size() == 2, "there is an oak and a rock")
	var ground: Vector3 = _cast_down(scatter, ORIGIN + Vector3(900.01, 200, 100.02))["position"]
	_require(found[0].origin.distance_to(ground) < 0.1 and is_equal_approx(found[0].basis.y.y, 0.5), "the oak stands on the ground")
	_require(found[1].basis.x.distance_to(Vector3(0, 0, 2)) < 0.01, "the rock's length points south")
	_require(found[1].basis.y.normalized().distance_to(Vector3(0.5, 0.866, 0)) < 0.01, "the rock leans east")
	scatter.hide()


## From above, with the sea raised to a level, the ground shows just where it is higher.
func _check_drawing(world: Node3D) -> void:
	var camera := Camera3D.new()
	world.add_child(camera)
	camera.set_orthogonal(1600, 1, 2000)
	camera.look_at_from_position(ORIGIN + Vector3(600, 1000, 400), ORIGIN + Vector3(600, 0, 400), Vector3.FORWARD)
	camera.make_current()
	var blue := StandardMaterial3D.new()
	blue.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	blue.albedo_color = Color.BLUE
	var sea: MeshInstance3D = world.get_node("Sea")
	sea.material_override = blue
	root.mesh_lod_threshold = 0
	var wrong: int = 0
	for level: float in [0.0, 70.0, 140.0, 210.0]:
		sea.position.y = level
		await RenderingServer.frame_post_draw
		await RenderingServer.frame_post_draw
		var image: Image = root.get_texture().get_image()
		for probe: PackedFloat64Array in _probes:
			var inside: bool = Rect2(Vector2.ZERO, EXTENT_M).grow(-4).has_point(Vector2(probe[0], probe[1]))
			if inside and absf(probe[2] - level) > 2:
				var colour: Color = image.get_pixelv(camera.unproject_position(_place(probe)))
				wrong += int((colour.b > 0.95 and colour.r < 0.05) != (probe[2] < level))
	print("Drawing: %d points on the wrong side of four sea levels." % wrong)
	_require(wrong == 0, "the ground is drawn where it is")


## A mound of 20 m rides on ground that the next export levels at 7 m, and an export of another size is refused.
func _check_sculpting(picture: String, heights: Callable, import: Callable) -> void:
	var sculpted: Image = heights.call()
	sculpted.set_pixel(2, 1, Color(sculpted.get_pixel(2, 1).r + 20, 0, 0))
	var path: String = ProjectSettings.globalize_path(EXPORT.path_join(picture))
	var level := Image.load_from_file(path)
	level.fill(Color(7, 0, 0))
	level.save_exr(path)
	_require(import.call() == "", "a changed export is imported")
	var after: Image = heights.call()
	_require(absf(after.get_pixel(2, 1).r - 27) < 1e-4 and after.get_pixel(1, 2).r == 7, "sculpting is carried over")

	var settings: String = FileAccess.get_file_as_string(EXPORT + "/import.json")
	FileAccess.open(EXPORT + "/import.json", FileAccess.WRITE).store_string(settings.replace('"cell_m": 4', '"cell_m": 5'))
	_require("would be lost" in import.call(), "another size is refused")
	FileAccess.open(EXPORT + "/import.json", FileAccess.WRITE).store_string(settings)


func _make(type: String) -> Object:
	if type == "Terrain3D":
		return Terrain3dStandIn.new()
	return Terrain3dStandIn.TextureAsset.new()


func _check_terrain3d() -> void:
	var scene := Node3D.new()
	_require(Terrain3dImport.import_into(scene, EXPORT, _make) == "", "Terrain3D is imported")
	var terrain: Terrain3dStandIn = scene.get_child(0)
	var regions: Array = terrain.data.regions.values()
	_require(Terrain3dImport.import_into(scene, EXPORT, _make) == "", "Terrain3D is imported again")
	_require(scene.get_child_count() == 1 and terrain.data.regions.values() == regions, "it is updated in place")
	_require(terrain.assets.textures.size() == 32 and terrain.assets.textures[1].name == "sch\"iste/é", "layers keep their names")
	_require(DirAccess.dir_exists_absolute(terrain.data.saved_in), "the regions are saved")

	var worst_m: float = 0
	var words: Dictionary = {}
	for probe: PackedFloat64Array in _probes:
		var sample := Vector2(_place(probe).x, _place(probe).z) / terrain.vertex_spacing
		var location := Vector2i((sample / terrain.region_size).floor())
		var pixel: Vector2i = Vector2i(sample) - location * terrain.region_size
		var region: Terrain3dStandIn.Region = terrain.data.regions[location]
		worst_m = maxf(worst_m, absf(region.heights.get_pixelv(pixel).r - probe[2]))
		if not words.has(location):
			words[location] = region.control.get_data()
		var word: int = (words[location] as PackedByteArray).decode_u32(4 * (pixel.y * terrain.region_size + pixel.x))
		var weights: Array = Array(probe.slice(3))
		var base: float = weights[word >> 27]
		weights[word >> 27] = 0.0
		var overlay: float = weights[word >> 22 & 31]
		_require(base >= overlay and overlay == weights.max(), "a control word names the heaviest layers")
		_require(absf((word >> 14 & 255) - 255 * overlay / (base + overlay)) < 0.51, "its blend is theirs")
		_require(word & 0x3fff == 0, "its other bits are clear")
	_report("Terrain3D's script", worst_m)
	_check_sculpting(
		"terrain3d/height.exr",
		func() -> Image: return terrain.data.regions[Vector2i(-1, 0)].heights,
		Terrain3dImport.import_into.bind(scene, EXPORT, _make)
	)
	scene.free()


func _check_hterrain() -> void:
	var scene := Node3D.new()
	for _attempt: int in 2:
		_require(HTerrainImport.import_into(scene, EXPORT) == "", "HTerrain is imported")
	_require(scene.get_child_count() == 1, "it is updated in place")
	var terrain: HTerrainStandIn = scene.get_child(0)
	var data: HTerrainStandIn.Data = terrain.get_data()
	_require(terrain.shader_type == "MultiSplat16Lite" and data.notified.size() == 7, "it has four splat maps")
	var worst_m: float = 0
	for probe: PackedFloat64Array in _probes:
		var sample: Vector3 = (_place(probe) - terrain.position) / terrain.map_scale
		var pixel := Vector2i(roundi(sample.x), roundi(sample.z))
		var height: float = data.get_image(0).get_pixelv(pixel).r
		worst_m = maxf(worst_m, absf(height - sample.y))
		for layer: int in range(1, 16):
			_require(roundi(255 * data.get_image(2, layer >> 2).get_pixelv(pixel)[layer & 3]) == probe[3 + layer], "splats hold the layers")
		# As the add-on's manual makes them.
		var east: float = data.get_image(0).get_pixelv(pixel + Vector2i(1, 0)).r
		var south: float = data.get_image(0).get_pixelv(pixel + Vector2i(0, 1)).r
		var coded: Color = data.get_image(1).get_pixelv(pixel)
		var normal: Vector3 = Vector3(coded.r, coded.b, coded.g) * 2 - Vector3.ONE
		_require(normal.distance_to(Vector3(height - east, 1, south - height).normalized()) < 0.02, "normals follow the ground")
		_require(data.get_image(3).get_pixelv(pixel).a == 1, "the ground has no holes")
	_require(data.get_image(3).get_pixel(301, 0).a + data.get_image(3).get_pixel(0, 201).a == 0, "the padding is a hole")
	_report("HTerrain's script", worst_m)
	_require(data.saved_in == terrain.data_directory, "the maps are saved")
	_check_sculpting("hterrain/height_x0_z0.exr", data.get_image.bind(0), HTerrainImport.import_into.bind(scene, EXPORT))
	scene.free()
