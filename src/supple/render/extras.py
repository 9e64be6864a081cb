"""The packages of the `render` extra, imported when first needed."""

import importlib

from supple.errors import SuppleError


def require(package: str) -> None:
    """Make sure that `package` can be imported, or say how to get it."""
    try:
        importlib.import_module(package)
    except ImportError:
        raise SuppleError(f"rendering needs {package}; install it with: pip install 'supple[render]'") from None
