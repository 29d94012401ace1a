@tool
extends Node3D
## Draws the rocks and plants that Thalweg exported: one MultiMesh for each kind in each square of the ground.

## The export's scene/scatter.res.
@export var lists: Resource
## Your own meshes, by the names of the kinds in IMPORT.md. The other kinds get plain shapes.
@export var meshes: Dictionary = {}:
	set(value):
		meshes = value
		if is_node_ready():
			_draw_all()
## Multiplies the distances past which they are hidden.
@export_range(0.1, 20.0) var reach: float = 1.0:
	set(value):
		reach = value
		if is_node_ready():
			_draw_all()

## Of one instance's transform.
const FLOATS: int = 12

var _drawn: Array[MultiMeshInstance3D] = []


func _ready() -> void:
	_draw_all()


func _draw_all() -> void:
	for old: MultiMeshInstance3D in _drawn:
		old.free()
	_drawn.clear()
	if lists == null:
		return
	var kinds: Array = JSON.parse_string(lists.get_meta("about"))["kinds"]
	for kind: Dictionary in kinds:
		if lists.has_meta(kind["name"]):
			_draw_kind(kind, lists.get_meta(kind["name"]))


## [param squares] has, for each square, a count, a place, and that many transforms from the place.
func _draw_kind(kind: Dictionary, squares: PackedFloat32Array) -> void:
	var mesh: Mesh = meshes.get(kind["name"]) as Mesh
	if mesh == null:
		mesh = _plain_shape(kind)
	var at: int = 0
	while at < squares.size():
		var many := MultiMesh.new()
		many.transform_format = MultiMesh.TRANSFORM_3D
		many.mesh = mesh
		many.instance_count = int(squares[at])
		var end: int = at + 4 + FLOATS * many.instance_count
		many.buffer = squares.slice(at + 4, end)
		var square := MultiMeshInstance3D.new()
		square.name = "%s_%d" % [kind["name"], _drawn.size()]
		square.multimesh = many
		square.position = Vector3(squares[at + 1], squares[at + 2], squares[at + 3])
		square.visibility_range_end = reach * kind["seen_m"]
		add_child(square, false, INTERNAL_MODE_BACK)
		_drawn.append(square)
		at = end


func _plain_shape(kind: Dictionary) -> Mesh:
	var fork_m: float = kind["stem"] * kind["height_m"]
	var crown_m: float = kind["height_m"] - fork_m
	var radius_m: float = kind["width_m"] / 2
	var crown: PrimitiveMesh = _cone(radius_m, 0, crown_m)
	if kind["shape"] == "ball":
		var ball := SphereMesh.new()
		ball.radius = radius_m
		ball.height = crown_m
		ball.radial_segments = 6
		ball.rings = 2
		crown = ball
	var tool := SurfaceTool.new()
	tool.append_from(crown, 0, Transform3D.IDENTITY.translated(Vector3.UP * (fork_m + crown_m / 2)))
	if fork_m > 0:
		var stem: PrimitiveMesh = _cone(0.07 * radius_m, 0.07 * radius_m, fork_m + 2)
		tool.append_from(stem, 0, Transform3D.IDENTITY.translated(Vector3.UP * fork_m / 2))
	var material := StandardMaterial3D.new()
	material.albedo_color = Color8(kind["colour"][0], kind["colour"][1], kind["colour"][2])
	tool.set_material(material)
	return tool.commit()


func _cone(bottom_m: float, top_m: float, height_m: float) -> PrimitiveMesh:
	var cone := CylinderMesh.new()
	cone.bottom_radius = bottom_m
	cone.top_radius = top_m
	cone.height = height_m
	cone.radial_segments = 6
	cone.rings = 0
	cone.cap_top = false
	return cone
