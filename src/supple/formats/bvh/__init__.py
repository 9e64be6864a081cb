"""Biovision Hierarchy files."""

from supple.formats.bvh.reader import read
from supple.formats.bvh.writer import encode

__all__ = ["encode", "read"]
