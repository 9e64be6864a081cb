"""glTF 2.0, GLB, VRM and VRMA."""

from supple.formats.gltf.reader import read
from supple.formats.gltf.writer import encode

__all__ = ["encode", "read"]
