"""Imports a .glb into Blender, checks that the ground is there once, and renders it.

blender --background --factory-startup --python-exit-code 1 --python blender_render.py -- \
    WORLD.glb FOLDER [--view NAME EAST SOUTH DISTANCE AZIMUTH ALTITUDE]... [--width PIXELS] [--samples N]
"""

import argparse
import math
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy
from mathutils import Vector

VIEWS = [("whole", 0.5, 0.58, 1.4, 170, 45), ("close", 0.5, 0.5, 0.15, 150, 25)]


def direction(azimuth_deg: float, altitude_deg: float) -> Any:
    """Clockwise from north, and up from the horizon."""
    azimuth, altitude = math.radians(azimuth_deg), math.radians(altitude_deg)
    level = math.cos(altitude)
    return Vector((math.sin(azimuth) * level, math.cos(azimuth) * level, math.sin(altitude)))


def check_ground(tiles: list[Any]) -> tuple[float, float]:
    """Returns the extent east and south, in metres."""
    corners = [tile.matrix_world @ Vector(corner) for tile in tiles for corner in tile.bound_box]
    east, south = max(corner.x for corner in corners), -min(corner.y for corner in corners)
    if min(corner.x for corner in corners) != 0 or max(corner.y for corner in corners) != 0:
        sys.exit("The north-west corner is not at the origin.")
    covered = sum(tile.dimensions.x * tile.dimensions.y for tile in tiles) / (east * south)
    triangles = sum(len(tile.data.polygons) for tile in tiles)
    print(
        f"Ground: {len(tiles)} tiles and {triangles} triangles cover {east:g} x {south:g} m {covered:.3f} times"
    )
    if abs(covered - 1) > 1e-3:
        sys.exit("The ground should be there exactly once.")
    return east, south


def add_object(name: str, data: Any) -> Any:
    added = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(added)
    return added


def light_scene(scene: Any) -> None:
    sun = add_object("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.energy = 6.0
    sun.data.color = (1.0, 0.93, 0.82)
    sun.rotation_euler = direction(262, 21).to_track_quat("Z", "Y").to_euler()
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.color = (0.22, 0.32, 0.50)
    scene.view_settings.view_transform = "Standard"


def main() -> None:
    parser = argparse.ArgumentParser(prog="blender_render.py")
    parser.add_argument("world", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--view", nargs=6, action="append", help="places and distances are shares of the extent"
    )
    parser.add_argument("--width", type=int, default=960)
    parser.add_argument("--samples", type=int, default=12)
    options = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :])

    bpy.ops.wm.read_factory_settings(use_empty=True)
    # Blender 3.4 reads a file's normals with numpy.bool, which Debian 12's NumPy lacks.
    shading = "NORMALS" if bpy.app.version >= (3, 5) or "bool" in vars(numpy) else "SMOOTH"
    print(f"Shading: {shading}")
    bpy.ops.import_scene.gltf(filepath=str(options.world), import_shading=shading, loglevel=30)
    scene = bpy.context.scene
    tiles = [each for each in scene.objects if each.type == "MESH" and each.name.startswith("Ground")]
    east, south = check_ground(tiles)

    light_scene(scene)
    scene.camera = add_object("Camera", bpy.data.cameras.new("Camera"))
    scene.camera.data.lens = 40
    scene.camera.data.clip_start, scene.camera.data.clip_end = 1, 5 * max(east, south)
    scene.render.engine = "CYCLES"
    scene.render.use_persistent_data = True
    scene.render.resolution_x, scene.render.resolution_y = options.width, options.width * 9 // 16
    scene.render.image_settings.file_format = "JPEG"
    scene.cycles.samples = options.samples
    scene.cycles.max_bounces = 1
    scene.cycles.use_denoising = False  # Debian builds Blender without a denoiser.

    for name, *numbers in options.view or VIEWS:
        across, down, distance, azimuth, altitude = map(float, numbers)
        above = Vector((across * east, -down * south, 1e4))
        target = scene.ray_cast(bpy.context.evaluated_depsgraph_get(), above, (0, 0, -1))[1]
        back = direction(azimuth, altitude)
        scene.camera.location = target + back * distance * max(east, south)
        scene.camera.rotation_euler = back.to_track_quat("Z", "Y").to_euler()
        scene.render.filepath = str(options.folder.resolve() / f"{name}.jpg")
        bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main()
