"""A glTF file as pygltflib's objects, and its accessors as arrays."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from pygltflib import GLTF2

from talkinghead.arrays import Floats
from talkinghead.errors import TalkingHeadError
from talkinghead.face.avatar.container import COMPONENT_TYPES, WIDTHS, read_uri, unpack
from talkinghead.limits import MAX_AVATAR_BYTES, MAX_AVATAR_TRIANGLES

MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
DRACO = "KHR_draco_mesh_compression"
_SUPPORTED = (
    *MESHOPT, DRACO, "KHR_mesh_quantization", "EXT_texture_webp", "EXT_texture_avif",
    "KHR_texture_transform", "KHR_lights_punctual", "KHR_materials_", "VRM",
)  # fmt: skip
"""By prefix. Lights and the finer points of materials change nothing that we draw."""
_MAX_UNPACKED_BYTES = 5 * MAX_AVATAR_BYTES


class Document:
    """Buffers are read and unpacked when they are first needed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.tree, self._binary = unpack(path)
        for name in self.tree.get("extensionsRequired", ()):
            if not name.startswith(_SUPPORTED):
                raise self.error(
                    f"it requires the extension {name[:80]}, which is not supported;"
                    " export it without that, with PNG, JPEG or WebP textures"
                )
        self.gltf = GLTF2.gltf_from_json(json.dumps({**self.tree, "animations": []}))
        self._buffers: dict[int, bytes] = {}
        self._views: dict[int, memoryview] = {}
        self._unpacked_bytes = 0

    def error(self, problem: str) -> TalkingHeadError:
        return TalkingHeadError(f"{self.path}: {problem}")

    def extension(self, name: str) -> dict[str, Any]:
        return self.tree.get("extensions", {}).get(name, {})

    def buffer(self, index: int) -> bytes:
        if index not in self._buffers:
            uri = self.gltf.buffers[index].uri
            self._buffers[index] = read_uri(self.path, uri) if uri else self._binary
        return self._buffers[index]

    def view(self, index: int) -> memoryview:
        """Return a buffer view's plain bytes."""
        if index not in self._views:
            view = self.tree["bufferViews"][index]
            extensions = view.get("extensions", {})
            packed = next((extensions[name] for name in MESHOPT if name in extensions), None)
            self._views[index] = self._unpack(packed) if packed else self._slice(view)
        return self._views[index]

    def image(self, index: int) -> bytes:
        image = self.gltf.images[index]
        return read_uri(self.path, image.uri) if image.uri else bytes(self.view(image.bufferView))

    def array(self, index: int, decoded: np.ndarray | None = None) -> np.ndarray:
        """Return an accessor's (count, width) values. Normalized integers become fractions."""
        accessor = self.gltf.accessors[index]
        values = self._stored(accessor) if decoded is None else decoded
        if accessor.normalized and values.dtype.kind in "iu":
            return np.maximum(values / np.float32(np.iinfo(values.dtype).max), -1, dtype="f4")
        if not np.isfinite(values).all():
            # Exporters leave these in the normals of collapsed triangles.
            return np.nan_to_num(values, nan=0, posinf=0, neginf=0)
        return values

    def floats(self, index: int) -> Floats:
        return self.array(index).astype(np.float32, copy=False)

    def primitive_arrays(self, primitive: Any) -> dict[str, np.ndarray]:
        """Return a primitive's attributes by name, and its "indices" if it has any."""
        indices = {**vars(primitive.attributes), "indices": primitive.indices}
        decoded = self._draco(primitive.extensions[DRACO]) if DRACO in primitive.extensions else {}
        return {
            name: self.array(index, decoded.get(name))
            for name, index in indices.items()
            if index is not None
        }

    def _stored(self, accessor: Any) -> np.ndarray:
        if accessor.count > 3 * MAX_AVATAR_TRIANGLES:
            raise self.error(f"an array is past the limit of {MAX_AVATAR_TRIANGLES:,} triangles")
        shape = accessor.count, WIDTHS[accessor.type]
        kind = np.dtype(COMPONENT_TYPES[accessor.componentType])
        if accessor.bufferView is None:
            values = np.zeros(shape, kind)
        else:
            values = self._rows(accessor, shape, kind)
        if sparse := accessor.sparse:
            index_kind = np.dtype(COMPONENT_TYPES[sparse.indices.componentType])
            changed = self._rows(sparse.indices, (sparse.count, 1), index_kind)[:, 0]
            values = values.copy()
            values[changed] = self._rows(sparse.values, (sparse.count, shape[1]), kind)
        return values

    def _rows(self, place: Any, shape: tuple[int, int], kind: np.dtype) -> np.ndarray:
        stride = self.gltf.bufferViews[place.bufferView].byteStride or shape[1] * kind.itemsize
        view = self.view(place.bufferView)
        return np.ndarray(shape, kind, view, place.byteOffset or 0, (stride, kind.itemsize))

    def _slice(self, view: dict[str, Any]) -> memoryview:
        start, size = view.get("byteOffset", 0), view["byteLength"]
        data = memoryview(self.buffer(view["buffer"]))[start : start + size]
        if len(data) < size:
            raise self.error("its binary data is cut off; copy or export it again")
        return data

    def _unpack(self, packed: dict[str, Any]) -> memoryview:
        import meshopt

        self._unpacked_bytes += packed["count"] * packed["byteStride"]
        if self._unpacked_bytes > _MAX_UNPACKED_BYTES:
            raise self.error(f"it unpacks to past the limit of {_MAX_UNPACKED_BYTES / 1e6:g} MB")
        sizes = packed["count"], packed["byteStride"]
        filter_ = packed.get("filter", "NONE")
        rows = meshopt.decode_gltf_buffer(
            bytes(self._slice(packed)),
            *sizes,
            packed["mode"],
            None if filter_ == "NONE" else filter_,
        )
        return memoryview(rows.tobytes())

    def _draco(self, packed: dict[str, Any]) -> dict[str, np.ndarray]:
        import DracoPy

        try:
            mesh = DracoPy.decode(bytes(self.view(packed["bufferView"])))
        except DracoPy.FileTypeException as error:
            raise self.error(f"its {DRACO} data is damaged; export it again") from error
        arrays = {
            name: mesh.get_attribute_by_unique_id(number)["data"]
            for name, number in packed["attributes"].items()
        }
        return {**arrays, "indices": np.reshape(mesh.faces, (-1, 1))}
