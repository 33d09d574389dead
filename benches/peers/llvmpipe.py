"""Times Mesa's software rasteriser on a turntable of a glTF file's rest pose: SIZE FRAMES MODEL.

Each frame is textured, lit, culled, multisampled four times and read back; nothing is skinned.
Prints the milliseconds of a frame in the best pass, and the mean number of pixels drawn.
"""
import os
import sys
import timeit

os.environ["GALLIUM_DRIVER"], os.environ["LIBGL_ALWAYS_SOFTWARE"] = "llvmpipe", "1"
import moderngl
import numpy
import trimesh

side, frames = int(sys.argv[1]), int(sys.argv[2])
meshes = trimesh.load_scene(sys.argv[3], process=False).dump()
rows = numpy.vstack([numpy.c_[mesh.vertices, mesh.vertex_normals, mesh.visual.uv] for mesh in meshes])
firsts = numpy.cumsum([0] + [len(mesh.vertices) for mesh in meshes])
faces = numpy.vstack([mesh.faces + first for mesh, first in zip(meshes, firsts)])
low, high = rows[:, :3].min(0), rows[:, :3].max(0)
# The longest side takes nine tenths of the picture.
rows[:, :3] = (2 * rows[:, :3] - low - high) * 0.9 / (high - low).max()

context = moderngl.create_context(standalone=True, backend="egl")
shader = context.program(
    """#version 330
    uniform float angle;
    in vec3 place; in vec3 facing; in vec2 spot;
    out vec3 normal; out vec2 uv;
    vec3 turned(vec3 v) { return vec3(cos(angle) * v.x + sin(angle) * v.z, v.y, cos(angle) * v.z - sin(angle) * v.x); }
    void main() {
        vec3 seen = turned(place);
        gl_Position = vec4(seen.xy, seen.z / -2, 1);
        normal = turned(facing);
        uv = vec2(spot.x, 1 - spot.y);
    }""",
    """#version 330
    uniform sampler2D paint;
    in vec3 normal; in vec2 uv;
    out vec4 pixel;
    void main() {
        float lit = clamp(dot(normalize(normal), vec3(-0.46, 0.5, 0.74)), 0, 1);
        pixel = vec4(texture(paint, uv).rgb * mix(0.5, 1, lit), 1);
    }""",
)
buffers = [context.buffer(array.astype(kind).tobytes()) for array, kind in [(rows, "f4"), (faces, "u4")]]
model = context.vertex_array(shader, buffers[0], "place", "facing", "spot", index_buffer=buffers[1])
picture = meshes[0].visual.material.baseColorTexture.convert("RGBA")
paint = context.texture(picture.size, 4, picture.tobytes())
paint.build_mipmaps()
paint.use()
sampled, plain = context.simple_framebuffer((side, side), samples=4), context.simple_framebuffer((side, side))
context.enable_only(moderngl.CULL_FACE | moderngl.DEPTH_TEST)


def draw(frame):
    shader["angle"] = 2 * numpy.pi * frame / frames
    sampled.use()
    sampled.clear()
    model.render()
    context.copy_framebuffer(plain, sampled)
    return plain.read(components=4)


def turn():
    for frame in range(frames):
        draw(frame)


drawn = sum(numpy.count_nonzero(numpy.frombuffer(draw(frame), "u1")[3::4]) for frame in range(frames))
print(min(timeit.repeat(turn, number=1, repeat=7)) / frames * 1e3, drawn // frames)
