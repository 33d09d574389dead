"""Renders a clip of a glTF file to transparent PNGs with Workbench, Blender's quickest engine.

Arguments, after Blender's own and `--`: SIZE FPS FRAMES MODEL CLIP FOLDER. CLIP may be empty.
"""
import math
import sys

import bpy
import numpy

# The importer of Blender 3.4 still uses this alias.
numpy.bool = bool

size, fps, frames = (int(float(word)) for word in sys.argv[-6:-3])
model, clip, folder = sys.argv[-3:]

bpy.ops.wm.read_homefile(use_empty=True)
scene = bpy.context.scene
scene.render.fps, scene.frame_start, scene.frame_end = fps, 0, frames - 1
bpy.ops.import_scene.gltf(filepath=model)

for rig in (thing for thing in scene.objects if thing.type == "ARMATURE"):
    if clip:
        # The importer appends the armature's name to each clip's.
        rig.animation_data.action = bpy.data.actions.get(f"{clip}_{rig.name}") or bpy.data.actions[clip]
    for channel in rig.animation_data.action.fcurves:
        channel.modifiers.new(type="CYCLES")

bpy.ops.object.camera_add(rotation=(math.radians(80), 0, math.radians(30)))
scene.camera = bpy.context.object
scene.camera.data.type = "ORTHO"
corners = []
for frame in range(0, frames, 10):
    scene.frame_set(frame)
    posed = bpy.context.evaluated_depsgraph_get()
    for thing in (thing for thing in posed.objects if thing.type == "MESH"):
        box = numpy.c_[numpy.array(thing.bound_box), numpy.ones(8)]
        corners.extend((box @ numpy.array(thing.matrix_world).T)[:, :3].flat)
scene.camera.location, span = scene.camera.camera_fit_coords(posed, corners)
scene.camera.data.ortho_scale, scene.camera.data.clip_end = span, 20 * span

scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "5"
scene.display.shading.color_type, scene.view_settings.view_transform = "TEXTURE", "Standard"
scene.render.film_transparent, scene.render.dither_intensity = True, 0
scene.render.resolution_x, scene.render.resolution_y = size, size
scene.render.filepath = folder + "/"
bpy.ops.render.render(animation=True)
