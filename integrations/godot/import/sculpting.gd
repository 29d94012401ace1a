@tool
extends RefCounted
## Carries the user's sculpting from one import to the next. It is the difference from the heights last imported,
## of which a copy is kept beside the add-on's own data.

var _folder: String
## Where the samples lie. Sculpting means nothing on others.
var _layout: String


func _init(data_directory: String, settings: Dictionary) -> void:
	_folder = data_directory.path_join("generated")
	_layout = "%d x %d at %.6f m" % [settings["samples"][0], settings["samples"][1], settings["cell_m"]]


func has_earlier_import() -> bool:
	return FileAccess.file_exists(_folder.path_join("layout.txt"))


## Why sculpting could not be kept. It is empty if it can.
func fault() -> String:
	if not has_earlier_import():
		return ""
	var earlier: String = FileAccess.get_file_as_string(_folder.path_join("layout.txt"))
	if earlier == _layout:
		return ""
	var cause: String = "The last import was %s and this is %s, so any sculpting would be lost." % [earlier, _layout]
	return cause + " Export at the earlier size, or delete %s to go on." % _folder


## Returns [param fresh] plus whatever was done to [param current], which may be null, since [param part] was last
## imported.
func carry(part: String, current: Image, fresh: Image) -> Image:
	var file: String = _folder.path_join(part + ".heights")
	var last := PackedByteArray()
	if current != null and FileAccess.file_exists(file):
		var stream := FileAccess.open_compressed(file, FileAccess.READ, FileAccess.COMPRESSION_ZSTD)
		last = stream.get_buffer(stream.get_length())
	_remember(file, fresh)
	if last.is_empty() or current.get_data().size() != last.size() or current.get_data() == last:
		return fresh
	var before: PackedFloat32Array = last.to_float32_array()
	var after: PackedFloat32Array = current.get_data().to_float32_array()
	var heights: PackedFloat32Array = fresh.get_data().to_float32_array()
	for i: int in heights.size():
		heights[i] += after[i] - before[i]
	return Image.create_from_data(fresh.get_width(), fresh.get_height(), false, Image.FORMAT_RF, heights.to_byte_array())


func _remember(file: String, heights: Image) -> void:
	if not has_earlier_import():
		DirAccess.make_dir_recursive_absolute(_folder)
		FileAccess.open(_folder.path_join("layout.txt"), FileAccess.WRITE).store_string(_layout)
	FileAccess.open_compressed(file, FileAccess.WRITE, FileAccess.COMPRESSION_ZSTD).store_buffer(heights.get_data())
