"""The binary glTF file: a JSON document, and the one buffer that it points into."""

import json
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...spine.rig import Spec

VERTICES, INDICES = 34962, 34963  # what a buffer view is for
_COMPONENTS = {"<u2": 5123, "<u4": 5125, "<f4": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Glb:
    def __init__(self, **fields: Any) -> None:
        self.document: Spec = fields
        self._buffer = bytearray()
        self._accessors: dict[tuple[Any, ...], int] = {}

    def add(self, kind: str, item: Spec) -> int:
        """Append to one of the document's arrays, and return the index."""
        self.document.setdefault(kind, []).append(item)
        return len(self.document[kind]) - 1

    def view(self, data: bytes, target: int | None = None) -> int:
        view = {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": len(data)}
        self._buffer += _padded(data, b"\0")
        return self.add("bufferViews", view | ({"target": target} if target else {}))

    def accessor(
        self,
        values: NDArray[Any],
        kind: str = "<f4",
        target: int | None = None,
        *,
        bounds: bool = False,
    ) -> int:
        """Return the accessor of these rows. Rows that come again are stored once."""
        rows = np.ascontiguousarray(values, kind).reshape(len(values), -1)
        key = (rows.tobytes(), rows.shape, kind, target, bounds)
        if key not in self._accessors:
            accessor = {
                "bufferView": self.view(rows.tobytes(), target),
                "componentType": _COMPONENTS[kind],
                "count": len(rows),
                "type": _TYPES[rows.shape[1]],
            }
            if bounds:
                accessor |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
            self._accessors[key] = self.add("accessors", accessor)
        return self._accessors[key]

    def to_bytes(self) -> bytes:
        document = self.document | {"buffers": [{"byteLength": len(self._buffer)}]}
        text = json.dumps(document, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        chunks = ((b"JSON", _padded(text.encode(), b" ")), (b"BIN\0", bytes(self._buffer)))
        body = b"".join(struct.pack("<I4s", len(data), name) + data for name, data in chunks)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def _padded(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % 4)
