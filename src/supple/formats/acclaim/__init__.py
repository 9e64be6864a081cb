"""Acclaim skeleton (ASF) and motion (AMC) files."""

from supple.formats.acclaim.reader import read

__all__ = ["read"]
