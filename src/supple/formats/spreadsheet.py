"""Text for a CSV file that a spreadsheet will not run."""

import re

_SIGN = "[-=+@\uff0d\uff1d\uff0b\uff20]"  # what starts a formula, also in the wide forms of East Asian text
# A spreadsheet that splits rows at semicolons or tabs starts a cell there too, whatever the quotes say.
_CELL = r'((?:^|[;\t\r\n])(?:[^\S\t\r\n]|["\0])*)'
_RISK = rf"(?='*{_SIGN})"
_BLANK = r"(?='*[\t\r\n])"


def as_text(value: object) -> str:
    """`value` as a cell that cannot be a formula: an apostrophe goes before a leading = + - @, tab or line break.

    It is for names and messages; a negative number would become text too. Quoting is left to the `csv` module.
    """
    return re.sub(f"^{_BLANK}", "'", re.sub(_CELL + _RISK, r"\1'", str(value)))


def from_text(cell: str) -> str:
    """The value that `as_text` made `cell` from."""
    return re.sub(f"{_CELL}'{_RISK}", r"\1", re.sub(f"^'{_BLANK}", "", cell))
