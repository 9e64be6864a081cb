"""The table of what came of each pair."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from supple.batch.jobs import Outcome
from supple.formats.files import replacing
from supple.formats.spreadsheet import as_text
from supple.motion.quality.report import FIGURES, KINDS, Report

NAME = "report.csv"

_MEASURES = ("clips", "duration", *FIGURES, "findings", "guessed")
_COLUMNS = ("character", "motion", "output", "status", *_MEASURES, "warnings", "error")


class Row(NamedTuple):
    """A pair as the user named it, and what came of it."""

    character: str
    motion: str
    outcome: Outcome


def figures(reports: Sequence[Report]) -> dict[str, str]:
    """The cells for a file's clips: each figure at its worst, and the kinds of fault that were found in any."""
    found = {finding.kind for report in reports for finding in report.findings}
    values = {name: [value for each in reports if (value := getattr(each, name)) is not None] for name in FIGURES}
    return {
        "clips": str(len(reports)),
        "duration": f"{sum(report.duration for report in reports):.3f}",
        **{name: f"{abs(max(values[name])):.5f}" for name in FIGURES if values[name]},
        "findings": " ".join(kind for kind in KINDS if kind in found),
    }


def write_report(path: Path, rows: Iterable[Row]) -> None:
    """Write the rows as they come, so that there may be any number."""
    with replacing(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8", "backslashreplace", newline="")
        try:
            writer = csv.writer(text)
            writer.writerow(_COLUMNS)
            writer.writerows(map(as_text, _cells(*row)) for row in rows)
        finally:
            text.detach()


def _cells(character: str, motion: str, outcome: Outcome) -> list[str]:
    measures = [outcome.figures.get(name, "") for name in _MEASURES]
    return [character, motion, outcome.output, outcome.status, *measures, " | ".join(outcome.warnings), outcome.error]
