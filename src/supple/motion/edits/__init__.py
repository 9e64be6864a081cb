"""Edits of a clip. Each returns a new one, and carries its events and root motion along."""
