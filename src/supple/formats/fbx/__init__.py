"""FBX, binary and ASCII. The ufbx library parses it, in a process of its own."""

from supple.formats.fbx.reader import read

__all__ = ["read"]
