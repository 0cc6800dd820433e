"""OpenGL objects that live from frame to frame: a face's vertices, and the picture's targets."""

import ctypes
from functools import cache

import numpy as np
from PIL import Image

from talkinghead.arrays import Floats, Pixels
from talkinghead.face.model import Pose, Surface
from talkinghead.render.culling import Culler, Selection
from talkinghead.render.opengl import gl
from talkinghead.render.shadows import Shadows
from talkinghead.render.uniforms import View, frame_block

FINE_MESH_PIXEL_MM = 0.3
"""With pixels smaller than this, the coarse mesh would show."""


class FaceBuffers:
    """One face's vertex array, which all its parts share."""

    def __init__(self, surface: Surface) -> None:
        self._culler = cache(lambda coarse: Culler(surface, coarse=coarse))
        self._shadows, self._lightness = Shadows(surface), surface.lightness
        self._array = gl.glGenVertexArrays(1)
        self._names = gl.glGenBuffers(5)
        self._posed, self._lit, fixed, self._indices, self._block = map(int, self._names)
        grain = np.zeros_like(surface.colour) if surface.grain is None else surface.grain
        gl.glBindVertexArray(self._array)
        _upload(
            gl.GL_ARRAY_BUFFER,
            fixed,
            np.hstack([surface.uv, surface.colour, surface.finish, grain], dtype=np.float32),
        )
        location = 0
        for name, widths in ((self._posed, (4, 4)), (self._lit, (3,)), (fixed, (2, 3, 4, 3))):
            gl.glBindBuffer(gl.GL_ARRAY_BUFFER, name)
            for k, width in enumerate(widths):
                offset = ctypes.c_void_p(4 * sum(widths[:k]))
                gl.glVertexAttribPointer(
                    location, width, gl.GL_FLOAT, False, 4 * sum(widths), offset
                )
                gl.glEnableVertexAttribArray(location)
                location += 1

    def bind(self, pose: Pose, view: View, *, see_through: bool) -> Selection:
        """Load a frame and return what there is to draw of it."""
        hidden = self._shadows.buried(view.camera @ pose.head[:3, :3])
        culler = self._culler(view.pixel_mm > FINE_MESH_PIXEL_MM)
        selection = culler.select(pose, view, hidden, see_through=see_through)
        gl.glBindVertexArray(self._array)
        _upload(gl.GL_ARRAY_BUFFER, self._posed, pose.vertices)
        in_head: Floats = view.light_directions @ pose.head[:3, :3]
        _upload(gl.GL_ARRAY_BUFFER, self._lit, self._shadows.unshadowed(in_head))
        _upload(gl.GL_ELEMENT_ARRAY_BUFFER, self._indices, selection.indices)
        _upload(gl.GL_UNIFORM_BUFFER, self._block, frame_block(view, pose, self._lightness))
        gl.glBindBufferBase(gl.GL_UNIFORM_BUFFER, 0, self._block)
        return selection

    def delete(self) -> None:
        gl.glDeleteBuffers(len(self._names), self._names)
        gl.glDeleteVertexArrays(1, [self._array])


class Target:
    """Framebuffers for one backdrop, with premultiplied alpha and the top row first."""

    def __init__(self, backdrop: Pixels, oversampling: int) -> None:
        self.backdrop = backdrop
        self._size = backdrop.shape[1], backdrop.shape[0]
        self.drawn_size = self._size[0] * oversampling, self._size[1] * oversampling
        self._translucent = bool(backdrop[..., 3].min() < 255)
        self._textures: list[int] = []
        self._framebuffers: list[int] = []
        premultiplied = (
            Image.fromarray(backdrop).convert("RGBa").tobytes() if self._translucent else backdrop
        )
        self._behind = self._framebuffer(self._size, premultiplied)
        self._drawn = self._framebuffer(self.drawn_size)
        self._depth = gl.glGenRenderbuffers(1)
        gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, self._depth)
        gl.glRenderbufferStorage(gl.GL_RENDERBUFFER, gl.GL_DEPTH_COMPONENT24, *self.drawn_size)
        gl.glFramebufferRenderbuffer(
            gl.GL_FRAMEBUFFER, gl.GL_DEPTH_ATTACHMENT, gl.GL_RENDERBUFFER, self._depth
        )
        self._reduced = self._framebuffer(self._size) if oversampling > 1 else self._drawn

    def start(self) -> None:
        """Lay down the backdrop, ready to draw on."""
        _copy(self._behind, self._size, self._drawn, self.drawn_size, gl.GL_NEAREST)
        gl.glViewport(0, 0, *self.drawn_size)

    def read(self) -> Pixels:
        """Return the finished picture."""
        if self._reduced != self._drawn:
            _copy(self._drawn, self.drawn_size, self._reduced, self._size, gl.GL_LINEAR)
        pixels = np.empty(self.backdrop.shape, dtype=np.uint8)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._reduced)
        gl.glReadPixels(0, 0, *self._size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
        if self._translucent:
            return np.array(Image.frombytes("RGBa", self._size, pixels.data).convert("RGBA"))
        return pixels

    def delete(self) -> None:
        gl.glDeleteFramebuffers(len(self._framebuffers), self._framebuffers)
        gl.glDeleteRenderbuffers(1, [self._depth])
        gl.glDeleteTextures(self._textures)

    def _framebuffer(self, size: tuple[int, int], pixels: Pixels | bytes | None = None) -> int:
        texture, framebuffer = int(gl.glGenTextures(1)), int(gl.glGenFramebuffers(1))
        gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels
        )
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, framebuffer)
        gl.glFramebufferTexture2D(
            gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, texture, 0
        )
        self._textures.append(texture)
        self._framebuffers.append(framebuffer)
        return framebuffer


def _upload(target: int, name: int, values: np.ndarray) -> None:
    gl.glBindBuffer(target, name)
    values = np.ascontiguousarray(values)
    gl.glBufferData(target, values.nbytes, ctypes.c_void_p(values.ctypes.data), gl.GL_STREAM_DRAW)


def _copy(
    source: int,
    source_size: tuple[int, int],
    target: int,
    target_size: tuple[int, int],
    sampling: int,
) -> None:
    gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, source)
    gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, target)
    gl.glBlitFramebuffer(0, 0, *source_size, 0, 0, *target_size, gl.GL_COLOR_BUFFER_BIT, sampling)
