"""Imports pyrender and OpenGL so that they work headless, start quickly and need no settings."""

import ctypes
import importlib
import importlib.util
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from talkinghead.errors import TalkingHeadError

USES_EGL = sys.platform not in ("darwin", "win32")
REMEDY = (
    "install Mesa's EGL: sudo apt-get install libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri "
    "(Fedora: sudo dnf install mesa-libEGL mesa-libGL mesa-dri-drivers)"
    if USES_EGL
    else "run from a desktop session, and update the graphics driver (OpenGL 3.3 is needed)"
)


def no_opengl(cause: BaseException) -> TalkingHeadError:
    """Return the error for a machine on which OpenGL does not start."""
    return TalkingHeadError(f"OpenGL could not start ({type(cause).__name__}); {REMEDY}")


@contextmanager
def _without_extras() -> Iterator[None]:
    """Skip pyrender's viewer and the bulk of trimesh: unused, they are most of its import time."""
    viewer = ModuleType("pyrender.viewer")
    vars(viewer)["Viewer"] = None
    stand_ins = {"pyrender.viewer": viewer}
    if "trimesh" not in sys.modules and (spec := importlib.util.find_spec("trimesh")):
        stand_ins["trimesh"] = importlib.util.module_from_spec(spec)
    sys.modules.update(stand_ins)
    try:
        yield
    finally:
        if "trimesh" in stand_ins:
            for name in [name for name in sys.modules if name.partition(".")[0] == "trimesh"]:
                del sys.modules[name]


def _import() -> tuple[ModuleType, ModuleType]:
    if USES_EGL:
        os.environ["PYOPENGL_PLATFORM"] = "egl"
        os.environ.setdefault("EGL_LOG_LEVEL", "fatal")
        if platform.machine() == "aarch64":
            # Mesa's software renderer runs a fifth faster on Arm with two registers to a vector.
            os.environ.setdefault("LP_NATIVE_VECTOR_WIDTH", "256")
    try:
        gl = importlib.import_module("OpenGL.GL")
        with _without_extras():
            pyrender = importlib.import_module("pyrender")
    except (ImportError, OSError, AttributeError) as error:
        raise no_opengl(error) from error
    # The PyOpenGL that pyrender pins does not know the name that Python 3.12 gave this type.
    from OpenGL.arrays import ArrayDatatype
    from OpenGL.arrays.ctypesparameters import CtypesParameterHandler

    by_reference = type(ctypes.byref(ctypes.c_int()))
    ArrayDatatype.getRegistry().register(CtypesParameterHandler(), [by_reference])
    return gl, pyrender


gl, pyrender = _import()
