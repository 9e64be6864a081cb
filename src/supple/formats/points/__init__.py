"""Files of joint positions. They hold no skeleton, so what is read is a `Recording`, to which one is then fitted."""

from supple.formats.points.reader import read

__all__ = ["read"]
