"""File formats, behind one table from suffix to reader and writer. They only parse and write."""

__all__: list[str] = []
