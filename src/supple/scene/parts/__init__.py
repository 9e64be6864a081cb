"""The kinds of thing in a scene, a module each; see `kinds.py`."""
