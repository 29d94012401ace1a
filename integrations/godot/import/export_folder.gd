@tool
extends RefCounted
## What the two import scripts share: an export's import.json and its pictures.

const FORMAT: String = "thalweg-godot"
const VERSION: int = 1

var settings: Dictionary = {}
## Why the export cannot be imported. It is empty if it can.
var fault: String = ""

var _path: String


func _init(path: String) -> void:
	_path = path
	var file: String = path.path_join("import.json")
	var parsed: Variant = JSON.parse_string(FileAccess.get_file_as_string(file))
	if parsed is Dictionary and parsed.get("format") == FORMAT and parsed.get("version") == VERSION:
		settings = parsed
	else:
		fault = "%s is missing, or is not from the same export as this script. Export again." % file


## Notes the first of [param names] that is missing, so that an import stops before it changes anything.
func require(names: Array) -> void:
	for file: String in names:
		if fault.is_empty() and not FileAccess.file_exists(_path.path_join(file)):
			fault = "%s is missing. Export again." % _path.path_join(file)


## Reads the file itself: Godot's texture importer would round the heights. Null if it is damaged.
func picture(file: String, format: Image.Format) -> Image:
	var image := Image.load_from_file(ProjectSettings.globalize_path(_path.path_join(file)))
	if image == null:
		fault = "%s cannot be read. Export again." % _path.path_join(file)
	else:
		image.convert(format)
	return image


## Where an add-on keeps its own copy: outside the export, which the next export replaces.
func data_folder(add_on: String) -> String:
	var level: String = settings["data_folder"]
	return "res://thalweg_data".path_join(level.validate_filename()).path_join(add_on)
