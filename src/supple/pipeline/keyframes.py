"""What cannot be done with a model whose frames are whole sets of vertices."""

from supple.errors import file_error
from supple.model import Character

VERTEX_FORMATS = ("MD2", "MD3")


def require_bones(character: Character, verb: str) -> None:
    """Refuse to `verb` a character that has vertex keyframes and no bones."""
    if (origin := character.origin) and origin.format in VERTEX_FORMATS:
        raise file_error(
            origin.path,
            f"cannot {verb} an {origin.format} model, whose frames are vertices with no bones; "
            "convert and render play its own clips",
        )
