"""Reaching and looking while a clip plays."""
