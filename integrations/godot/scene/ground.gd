@tool
extends StaticBody3D
## Draws the height shapes of its children, which Thalweg names x0_z0, x1_z0 and so on.
##
## All tiles share a few flat meshes, which the shader lifts onto the heights. Godot picks each
## patch's level of detail by itself, so nothing runs after [method _ready].

const SHADER: Shader = preload("ground.gdshader")
## Cells along a patch's side.
const PATCH: int = 128
## Cells between the vertices of the coarsest level of detail.
const COARSEST: int = 32
## How far a patch's edges hang down, in cells, to hide the gaps between levels of detail.
const SKIRT: float = 32.0
## How far a coarse mesh is taken to stray from the ground, as a share of its vertices' distance.
const ROUGHNESS: float = 0.15

## From west to east and from north to south. The last tiles are filled out with holes.
@export var samples: Vector2i

var _meshes: Dictionary = {}
var _triangles: PackedInt32Array
var _levels: Dictionary = {}


func _ready() -> void:
	var tiles: Dictionary = _find_tiles()
	var heights: Dictionary = {}
	for place: Vector2i in tiles:
		heights[place] = _height_image(tiles[place])
	for place: Vector2i in tiles:
		_draw_tile(tiles[place], place, heights)


func _find_tiles() -> Dictionary:
	var tiles: Dictionary = {}
	for child: Node in get_children():
		var tile := child as CollisionShape3D
		if tile != null and tile.shape is HeightMapShape3D and tile.shape.has_meta("colours"):
			var parts: PackedStringArray = tile.name.split("_")
			tiles[Vector2i(parts[0].to_int(), parts[1].to_int())] = tile
	return tiles


func _height_image(tile: CollisionShape3D) -> Image:
	var shape := tile.shape as HeightMapShape3D
	var bytes: PackedByteArray = shape.map_data.to_byte_array()
	return Image.create_from_data(shape.map_width, shape.map_depth, false, Image.FORMAT_RF, bytes)


func _draw_tile(tile: CollisionShape3D, place: Vector2i, heights: Dictionary) -> void:
	var shape := tile.shape as HeightMapShape3D
	var cells: int = shape.map_width - 1
	var last: Vector2i = samples - Vector2i.ONE - place * cells
	var material := ShaderMaterial.new()
	material.shader = SHADER
	material.set_shader_parameter("heights", _rimmed_heights(place, cells, heights))
	material.set_shader_parameter("colours", _colours(shape))
	material.set_shader_parameter("first_sample", Vector2(-mini(place.x, 1), -mini(place.y, 1)))
	material.set_shader_parameter("last_sample", Vector2(mini(last.x, cells + 1), mini(last.y, cells + 1)))

	var bottom: float = shape.get_min_height() - SKIRT
	var patch: int = mini(PATCH, cells)
	for z: int in range(0, mini(cells, last.y), patch):
		for x: int in range(0, mini(cells, last.x), patch):
			var instance := MeshInstance3D.new()
			instance.mesh = _patch_mesh(Vector2i(x, z), patch)
			instance.material_override = material
			instance.custom_aabb = AABB(
				Vector3(x, bottom, z), Vector3(patch, shape.get_max_height() - bottom, patch)
			)
			# A shape is centred on its node.
			instance.transform = tile.transform.translated_local(Vector3(-0.5, 0, -0.5) * cells)
			add_child(instance, false, INTERNAL_MODE_BACK)


## With the neighbours' nearest samples round it, so that light does not jump at its edges.
func _rimmed_heights(place: Vector2i, cells: int, heights: Dictionary) -> ImageTexture:
	var rimmed := Image.create(cells + 3, cells + 3, false, Image.FORMAT_RF)
	for z: int in range(-1, 2):
		for x: int in range(-1, 2):
			var step := Vector2i(x, z)
			var near: Image = heights.get(place + step)
			if near != null:
				rimmed.blit_rect(near, Rect2i(Vector2i.ZERO, near.get_size()), step * cells + Vector2i.ONE)
	return ImageTexture.create_from_image(rimmed)


func _colours(shape: HeightMapShape3D) -> ImageTexture:
	var side: int = (shape.map_width + 1) >> 1
	var image := Image.create_from_data(side, side, false, Image.FORMAT_RGB8, shape.get_meta("colours"))
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)


## A flat grid with one more ring of vertices, the skirt, straight under its edge.
func _patch_mesh(corner: Vector2i, cells: int) -> ArrayMesh:
	if _meshes.has(corner):
		return _meshes[corner]
	var vertices := PackedVector3Array()
	for row: int in range(-1, cells + 2):
		for column: int in range(-1, cells + 2):
			var x: int = clampi(column, 0, cells)
			var z: int = clampi(row, 0, cells)
			vertices.append(Vector3(corner.x + x, 0.0 if x == column and z == row else -SKIRT, corner.y + z))
	var normals := PackedVector3Array()
	normals.resize(vertices.size())
	normals.fill(Vector3.UP)

	if _levels.is_empty():
		_triangles = _grid_triangles(cells, 1)
		var stride: int = 2
		while stride <= COARSEST:
			_levels[stride * ROUGHNESS] = _grid_triangles(cells, stride)
			stride *= 2
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = vertices
	arrays[Mesh.ARRAY_NORMAL] = normals
	arrays[Mesh.ARRAY_INDEX] = _triangles
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], _levels)
	_meshes[corner] = mesh
	return mesh


## Cells are split from north-east to south-west, as Godot's physics splits them.
func _grid_triangles(cells: int, stride: int) -> PackedInt32Array:
	var side: int = cells + 3
	var lines := PackedInt32Array([0] + range(1, cells + 2, stride) + [cells + 2])
	var triangles := PackedInt32Array()
	for j: int in lines.size() - 1:
		var north: int = lines[j] * side
		var south: int = lines[j + 1] * side
		for i: int in lines.size() - 1:
			var west: int = lines[i]
			var east: int = lines[i + 1]
			triangles.append_array(
				[north + west, north + east, south + west, north + east, south + east, south + west]
			)
	return triangles
