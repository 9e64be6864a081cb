"""Drawing."""

__all__: list[str] = []
