"""Run inside Blender: import a .glb, and print its actions and its mesh at some times of `walk`."""

import json
import sys

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's importer still uses this name

path, times = sys.argv[-2], json.loads(sys.argv[-1])
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=path)
scene = bpy.context.scene
(armature,) = (each for each in scene.objects if each.type == "ARMATURE")
mesh = next(each for each in armature.children if each.type == "MESH")
armature.animation_data.action = next(a for a in bpy.data.actions if a.name.startswith("walk"))
poses = []
for time in times:
    frame, part = divmod(time * scene.render.fps, 1)
    scene.frame_set(int(frame), subframe=part)
    posed = mesh.evaluated_get(bpy.context.evaluated_depsgraph_get())
    poses.append([list((posed.matrix_world @ vertex.co).xz) for vertex in posed.data.vertices])
print("\nRESULT", json.dumps({"actions": len(bpy.data.actions), "poses": poses}))
