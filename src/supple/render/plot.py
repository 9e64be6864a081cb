"""A check's report as a picture: contacts, the soles' speed and height, and the findings. It needs only Pillow."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from supple.errors import file_error, warn
from supple.formats.files import check_writable, replacing
from supple.maths import curves
from supple.maths.arrays import Bools, Floats
from supple.motion.quality.report import KINDS, Kind, Report
from supple.motion.quality.tread import Tread

_WIDTH, _LEFT, _RIGHT = 1200, 96, 1160  # pixels
_FINE = 2  # it is drawn so many times larger and then reduced, as Pillow's lines are jagged
_MOST_CLIPS = 12
_HEADER, _LANE, _TITLE, _CHART, _FOOTER = 76, 20, 34, 130, 48

_PAPER, _PANEL, _GRID, _FAINT, _INK = "#ffffff", "#f6f7f9", "#e2e5ea", "#6b7280", "#1c2230"
_GOOD, _FAULT, _FAULT_WASH = "#1a8754", "#d6334b", "#fbe3e6"
_FEET = ("left", "#dd8500", "#f2cf9a"), ("right", "#2563c9", "#a9c3ee")  # on the ground, and in the air


def check_plot_path(path: Path) -> None:
    """Refuse, before the work, a path that `save_plot` would refuse after it."""
    if path.suffix.lower() != ".png":
        raise file_error(path, "a plot is a PNG picture; give it a name that ends in .png")
    check_writable(path)


def save_plot(reports: Sequence[Report], path: Path) -> None:
    """Write the reports' plots one below another; of very many, those with the most findings."""
    check_plot_path(path)
    if len(reports) > _MOST_CLIPS:
        warn(f"{path} shows the {_MOST_CLIPS} of {len(reports)} clips with most findings; choose others with --clip")
        reports = sorted(reports, key=lambda report: -len(report.findings))[:_MOST_CLIPS]
    pictures = [np.asarray(plot(report)) for report in reports]
    with replacing(path) as stream:
        Image.fromarray(np.concatenate(pictures)).save(stream, "PNG")


def plot(report: Report) -> Image.Image:
    """One clip, with time running to the right."""
    tread, kinds = report._tread, [kind for kind in KINDS if any(f.kind == kind for f in report.findings)]
    height = _HEADER + _TITLE + _LANE * max(len(kinds), 1) + _FOOTER
    height += 3 * _TITLE + 2 * _LANE + 2 * _CHART if tread else 0
    page = _Page(report, height)
    _header(page, report)
    if tread:
        _feet(page, tread)
    _findings(page, kinds)
    for time in page.ticks:
        page.text(page.x(time), page.y + 14, f"{time:g} s", 12, _FAINT, "mm")
        page.text(page.x(time), page.y + 29, f"{round(time * report.fps)}", 10, _FAINT, "mm")
    page.text(_LEFT - 24, page.y + 29, "frame", 10, _FAINT, "rm")
    return page.image.reduce(_FINE)


class _Page:
    """A picture that is filled from the top down, in its final pixels; `y` is how far."""

    def __init__(self, report: Report, height: int) -> None:
        self.report, self.y = report, float(_HEADER)
        self.image = Image.new("RGB", (_WIDTH * _FINE, height * _FINE), _PAPER)
        self._draw = ImageDraw.Draw(self.image)
        self._duration = report.duration or 1.0
        self.ticks = _ticks(0, self._duration, 10)

    def x(self, time: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * min(max(time / self._duration, 0), 1)

    def text(self, x: float, y: float, words: str, size: int, color: str, anchor: str = "lm") -> float:
        """Write, and give the width."""
        words = " ".join(words.splitlines())
        self._draw.text((x * _FINE, y * _FINE), words, color, _font(size), anchor)
        return _font(size).getlength(words) / _FINE

    def box(self, left: float, top: float, right: float, bottom: float, color: str, radius: float = 0) -> None:
        corners = [round(edge * _FINE) for edge in (left, top, right, bottom)]
        self._draw.rounded_rectangle(corners, round(min(radius, (right - left) / 4) * _FINE), color)

    def span(self, start: float, end: float, top: float, bottom: float, color: str, radius: float = 0) -> None:
        """A box between two times, wide enough to be seen."""
        left, right = self.x(start), self.x(end)
        spare = max(4 - (right - left), 0) / 2
        self.box(left - spare, top, right + spare, bottom, color, radius)

    def line(self, xs: Sequence[float] | Floats, ys: Sequence[float] | Floats, color: str, width: float = 1) -> None:
        points = (np.stack([xs, ys], axis=1) * _FINE).ravel().tolist()
        self._draw.line(points, color, round(width * _FINE), "curve")

    def panel(self, title: str, height: float, marked: Sequence[Kind] = ()) -> float:
        """Begin one, with a wash behind the findings of some kinds, and give its top."""
        top = self.y + _TITLE
        self.y = top + height
        self.text(_LEFT, top - 12, title, 13, _INK)
        self.box(_LEFT, top, _RIGHT, self.y, _PANEL)
        for finding in self.report.findings:
            if finding.kind in marked:
                self.span(finding.start, finding.end, top, self.y, _FAULT_WASH)
        for time in self.ticks:
            self.line([self.x(time)] * 2, [top, self.y], _GRID)
        return top


@dataclass(frozen=True)
class _Axis:
    """Values from `low` to `high`, up a chart whose top is at `top`."""

    low: float
    high: float
    top: float

    def y(self, values: Floats) -> Floats:
        share = np.clip((values - self.low) / (self.high - self.low), 0, 1)
        return self.top + _CHART * (1 - share)


def _header(page: _Page, report: Report) -> None:
    name = report.clip if len(report.clip) <= 70 else report.clip[:67] + "..."
    page.text(_LEFT, 36, name, 22, _INK)
    facts = [f"{report.duration:.2f} s at {report.fps:.4g} frames/s", *["meant to loop"] * report.loop, *report.notes]
    page.text(_LEFT, 62, "  ·  ".join(facts), 12, _FAINT)
    count = len(report.findings)
    verdict = f"{count} finding{'s' * (count > 1)}" if count else "no findings"
    page.box(_RIGHT - 112, 23, _RIGHT, 49, _FAULT if count else _GOOD, 12)
    page.text(_RIGHT - 56, 36, verdict, 13, _PAPER, "mm")


def _feet(page: _Page, tread: Tread) -> None:
    top = page.panel("Contacts", 2 * _LANE)
    for side, (name, color, _) in enumerate(_FEET):
        middle = top + (side + 0.5) * _LANE
        page.text(_LEFT - 10, middle, name, 12, color, "rm")
        for start, end in curves.runs(tread.contacts[:, side]):
            page.span(tread.times[start], tread.times[end - 1], middle - 6, middle + 6, color, 3)

    # A swinging foot is far faster and higher than a fault is, so the charts are scaled to the supporting one.
    fastest = max(1.3 * tread.speeds[tread.settled].max(initial=0), 0.5 * tread.scale)
    top = page.panel("Speed of the sole over the ground, cm/s", _CHART, ["slide"])
    page.text(_RIGHT, top - 12, "strong line: supporting  ·  pale line: lifted  ·  red: a finding", 11, _FAINT, "rm")
    _chart(page, tread, 100 * tread.speeds, _Axis(-5 * fastest, 100 * fastest, top))
    highest = max(1.3 * tread.heights[tread.settled].max(initial=0), 0.12 * tread.scale)
    lowest = min(1.3 * tread.heights.min(), -0.15 * highest)
    top = page.panel("Height of the sole, cm", _CHART, ["hover", "sink"])
    _chart(page, tread, 100 * tread.heights, _Axis(100 * lowest, 100 * highest, top))


def _chart(page: _Page, tread: Tread, values: Floats, axis: _Axis) -> None:
    """Each foot's `values` (sample, side), drawn strongly where it supports the body."""
    for tick in _ticks(axis.low, axis.high, 5):
        y = float(axis.y(np.array(tick)))
        page.line([_LEFT, _RIGHT], [y, y], _GRID if tick else _FAINT)
        page.text(_LEFT - 10, y, f"{tick:g}", 11, _FAINT, "rm")
    xs, ys = np.linspace(_LEFT, _RIGHT, len(values)), axis.y(values)
    shown: Bools = curves.running_max(values < axis.high, 1)
    for strong in (False, True):
        for side, (_, color, pale) in enumerate(_FEET):
            for start, end in curves.runs(shown[:, side] & (tread.settled[:, side] | (not strong))):
                page.line(xs[start:end], ys[start:end, side], color if strong else pale, 2.5 if strong else 1.5)


def _findings(page: _Page, kinds: Sequence[Kind]) -> None:
    """A lane for each kind. A mark is labelled where there is room before the next."""
    top = page.panel("Findings", _LANE * max(len(kinds), 1))
    if not kinds:
        page.text(_LEFT + 8, top + _LANE / 2, "none", 11, _FAINT)
    for lane, kind in enumerate(kinds):
        middle, own = top + (lane + 0.5) * _LANE, [f for f in page.report.findings if f.kind == kind]
        page.text(_LEFT - 10, middle, kind, 12, _FAULT, "rm")
        for finding in own:
            page.span(finding.start, finding.end, middle - 7, middle + 7, _FAULT, 3)
        taken = 0.0
        for finding, limit in zip(own, [*(page.x(f.start) for f in own[1:]), _RIGHT], strict=True):
            left, right = page.x(finding.start), page.x(finding.end)
            width = _font(11).getlength(finding.verdict) / _FINE + 14
            if left >= taken and left + width < right:
                taken = left + 7 + page.text(left + 7, middle, finding.verdict, 11, _PAPER)
            elif right >= taken and right + width < limit:
                taken = right + 8 + page.text(right + 8, middle, finding.verdict, 11, _INK)
            elif left - width > max(taken, _LEFT):
                page.text(left - 8, middle, finding.verdict, 11, _INK, "rm")
            taken = max(taken, right)


def _ticks(low: float, high: float, most: int) -> list[float]:
    """Round values between two, no more than about `most`."""
    decade = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(decade * factor for factor in (1, 2, 5, 10) if (high - low) / (decade * factor) <= most)
    return [round(i * step, 9) for i in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size * _FINE)
