"""The `supple` command. A command's file imports the library only when it runs, so that help comes at once."""

from supple.cli.app import main

__all__ = ["main"]
