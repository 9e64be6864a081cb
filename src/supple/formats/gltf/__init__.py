"""glTF 2.0, GLB and VRM."""

from supple.formats.gltf.reader import read

__all__ = ["read"]
