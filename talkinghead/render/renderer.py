"""pyrender's renderer with our shaders and buffers. Only this module touches its private parts."""

import ctypes
from pathlib import Path
from typing import Any

import numpy as np

from talkinghead.arrays import Pixels
from talkinghead.face.model import Part, Pose, Surface
from talkinghead.render.buffers import FaceBuffers, Target
from talkinghead.render.opengl import gl, no_opengl, pyrender
from talkinghead.render.uniforms import View

_SHADERS = Path(__file__).parent / "shaders"
_TOP_ROW_FIRST = np.diag([1.0, -1.0, 1.0, 1.0])
_SAMPLERS = ("albedo", "detail")
LIGHT_NAMES = ("key", "fill", "rim")


class FacePrimitive(pyrender.Primitive):  # type: ignore[misc, name-defined]
    """A whole face as one pyrender primitive, whose vertices are replaced for each frame."""

    def __init__(self, surface: Surface) -> None:
        super().__init__(np.zeros((1, 3)))
        self.surface = surface
        self.pose: Pose
        self.buffers: FaceBuffers | None = None
        sampler = pyrender.Sampler(minFilter=gl.GL_LINEAR_MIPMAP_NEAREST, magFilter=gl.GL_LINEAR)
        # pyrender flips a texture as it loads it.
        self.textures = {
            id(pixels): pyrender.Texture(
                source=pixels[::-1], source_channels="RGBA", sampler=sampler
            )
            for part in surface.parts
            for pixels in part.textures.values()
        }

    def _add_to_context(self) -> None:
        self.buffers = FaceBuffers(self.surface)
        for texture in self.textures.values():
            texture._add_to_context()

    def bind_textures(self, part: Part) -> None:
        for name, pixels in part.textures.items():
            gl.glActiveTexture(gl.GL_TEXTURE0 + _SAMPLERS.index(name))
            self.textures[id(pixels)]._bind()

    def delete(self) -> None:
        if self.buffers:
            self.buffers.delete()
            self.buffers = None
            for texture in self.textures.values():
                texture.delete()


class _Program(pyrender.shader_program.ShaderProgram):  # type: ignore[misc, name-defined]
    """One variant of our shaders."""

    def __init__(self, defines: frozenset[str]) -> None:
        super().__init__("face.vert", "face.frag", defines=defines)
        self._add_to_context()
        self._bind()
        for unit, name in enumerate(_SAMPLERS):
            self.set_uniform(name, unit)

    def _load(self, shader_filename: str) -> str:
        sources = [
            (_SHADERS / name).read_text("utf-8") for name in ("common.glsl", shader_filename)
        ]
        return "\n".join(
            ["#version 330 core", *(f"#define {name}" for name in self.defines), *sources]
        )


class _ProgramPerPart:
    """Stands in for the primitive's one program in pyrender's loop: each part binds its own."""

    def _bind(self) -> None: ...

    def _unbind(self) -> None: ...

    def set_uniform(self, name: str, value: object) -> None: ...


class FaceRenderer(pyrender.Renderer):  # type: ignore[misc, name-defined]
    """An OpenGL context, and the drawing of scenes of faces in it."""

    def __init__(self, *, shading: str, fine: bool) -> None:
        try:
            self._offscreen = pyrender.OffscreenRenderer(1, 1)
            self.name = gl.glGetString(gl.GL_RENDERER).decode()
        except Exception as error:  # pyrender, pyglet and PyOpenGL each fail in their own ways
            raise no_opengl(error) from error
        super().__init__(1, 1)
        self.dpscale = 1
        self._shading, self._fine = shading, fine
        self._programs: dict[frozenset[str], _Program] = {}
        self._target: Target
        self._view: View

    def make_current(self) -> None:
        self._offscreen._platform.make_current()

    def draw(self, scene: Any, target: Target) -> Pixels:
        """Return the scene drawn over the target's backdrop."""
        self._target = target
        self.viewport_width, self.viewport_height = target.drawn_size
        return self.render(scene, pyrender.RenderFlags.OFFSCREEN)

    def close(self) -> None:
        self.make_current()
        for program in self._programs.values():
            program.delete()
        self.delete()
        self._offscreen.delete()

    def _configure_forward_pass_viewport(self, flags: int) -> None:
        gl.glDepthMask(True)
        self._target.start()
        # pyrender clears the picture next, which must leave the backdrop.
        gl.glColorMask(False, False, False, False)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_LINE_SMOOTH)
        gl.glFrontFace(gl.GL_CW)
        gl.glBlendFuncSeparate(
            gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA
        )

    def _sorted_mesh_nodes(self, scene: Any) -> list[Any]:
        """Far to near, as blended hair needs, and in the same order on every run."""
        toward_camera = scene.get_pose(scene.main_camera_node)[:3, 2]
        shown = [node for node in scene.mesh_nodes if node.mesh.is_visible]
        return sorted(shown, key=lambda node: (node.translation @ toward_camera, node.name))

    def _get_primitive_program(self, primitive: Any, flags: int, program_flags: int) -> Any:
        return _ProgramPerPart()

    def _get_camera_matrices(self, scene: Any) -> tuple[Any, Any]:
        view, projection = super()._get_camera_matrices(scene)
        self._clip_from_stage = _TOP_ROW_FIRST @ projection @ view
        return view, projection

    def _bind_lighting(self, scene: Any, program: Any, node: Any, flags: int) -> None:
        stage_from_actor = scene.get_pose(node)
        actor_from_stage = np.linalg.inv(stage_from_actor)
        lights = sorted(
            scene.directional_light_nodes, key=lambda each: LIGHT_NAMES.index(each.name)
        )
        self._view = View(
            clip_from_actor=(self._clip_from_stage @ stage_from_actor).astype(np.float32),
            camera=(actor_from_stage @ scene.get_pose(scene.main_camera_node))[:3, 3],
            light_directions=np.array(
                [(actor_from_stage @ scene.get_pose(each))[:3, 2] for each in lights]
            ),
            light_colours=np.array([each.light.color * each.light.intensity for each in lights]),
            ambient=scene.ambient_light,
        )

    def _bind_and_draw_primitive(self, primitive: FacePrimitive, **_: Any) -> None:
        assert primitive.buffers
        wireframe = self._shading == "wireframe"
        outline = self._fine and self._shading == "smooth"
        # Compiling unbinds the vertex array, so it comes first.
        programs = [self._program(part) for part in primitive.surface.parts]
        chosen = primitive.buffers.bind(primitive.pose, self._view, outline=outline)
        parts = list(enumerate(primitive.surface.parts))
        solid = [(k, part) for k, part in parts if part.alpha != "blend"]

        def draw(some: list[tuple[int, Part]], mode: int, ends: list[int]) -> None:
            for k, part in some:
                if ends[k + 1] > ends[k]:
                    programs[k]._bind()
                    primitive.bind_textures(part)
                    start = ctypes.c_void_p(4 * ends[k])
                    gl.glDrawElements(mode, ends[k + 1] - ends[k], gl.GL_UNSIGNED_INT, start)

        # A wireframe hides its far side behind an unseen solid.
        gl.glColorMask(*[not wireframe] * 4)
        gl.glDisable(gl.GL_BLEND)
        gl.glDepthMask(True)
        gl.glDepthFunc(gl.GL_LESS)
        (gl.glEnable if wireframe else gl.glDisable)(gl.GL_POLYGON_OFFSET_FILL)
        gl.glPolygonOffset(1, 1)
        draw(solid, gl.GL_TRIANGLES, chosen.triangle_ends)
        gl.glColorMask(True, True, True, True)
        gl.glEnable(gl.GL_BLEND)
        gl.glDepthMask(False)
        if wireframe:
            gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_LINE)
            draw(solid, gl.GL_TRIANGLES, chosen.triangle_ends)
            gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_FILL)
            return
        draw(solid, gl.GL_LINES, chosen.line_ends)
        draw(
            [(k, part) for k, part in parts if part.alpha == "blend"],
            gl.GL_TRIANGLES,
            chosen.triangle_ends,
        )

    def _read_main_framebuffer(self, scene: Any, flags: int) -> Pixels:
        gl.glColorMask(True, True, True, True)
        return self._target.read()

    def _program(self, part: Part) -> _Program:
        samplers = [name for name in part.textures if self._fine or name == "albedo"]
        defines = frozenset(map(str.upper, (part.material, part.alpha, self._shading, *samplers)))
        if defines not in self._programs:
            self._programs[defines] = _Program(defines)
        return self._programs[defines]
