"""Many motions on many characters, on all cores or on a cluster."""

from supple.batch.running import Summary, run

__all__ = ["Summary", "run"]
