"""glTF 2.0, GLB and VRM."""

from supple.formats.gltf.reader import read
from supple.formats.gltf.writer import encode

__all__ = ["encode", "read"]
