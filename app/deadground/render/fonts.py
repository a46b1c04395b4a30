"""The map's font, and which letters it and the system's fonts can draw."""

import functools
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import font_source_sans_pro
from PySide6.QtCore import QLoggingCategory
from PySide6.QtGui import QFont, QFontDatabase, QRawFont, QTextLayout

FAMILY = "Source Sans Pro"
FONT_FILES: tuple[str, ...] = tuple(
    font_source_sans_pro.font_files_ttf[f"SourceSansPro{face}"] for face in ("", "It", "Bold", "BoldIt")
)

_family: ContextVar[str] = ContextVar("family", default=FAMILY)
_written: ContextVar[dict[str, str] | None] = ContextVar("written", default=None)


@functools.cache
def _install_font() -> None:
    # Exports give their own warning about missing letters.
    QLoggingCategory.setFilterRules("qt.text.font.db.warning=false")
    for file in FONT_FILES:
        QFontDatabase.addApplicationFont(file)


def is_installed(name: str) -> bool:
    _install_font()
    return name.casefold() in map(str.casefold, QFontDatabase.families())


@contextmanager
def lettered_in(name: str | None) -> Iterator[None]:
    """This thread measures and draws its lettering in that font, or with None in the usual one."""
    token = _family.set(name or FAMILY)
    try:
        yield
    finally:
        _family.reset(token)


def family() -> str:
    """The font in use on this thread. A cache of measured text must have it in its key."""
    return _family.get()


def font_of(pixels: int, bold: bool, italic: bool) -> QFont:
    return _font(family(), pixels, bold, italic)


@functools.lru_cache(maxsize=128)
def _font(name: str, pixels: int, bold: bool, italic: bool) -> QFont:
    _install_font()
    font = QFont(name)
    font.setStyleHint(QFont.StyleHint.SansSerif, QFont.StyleStrategy.NoSubpixelAntialias)
    # Points would follow the device's resolution, and hinting would change widths with the zoom.
    font.setPixelSize(max(1, pixels))
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # Qt cannot tell a PDF which letters a ligature stands for, so "draft" would be copied as "dra ".
    for ligatures in ("liga", "clig"):
        font.setFeature(QFont.Tag(ligatures), 0)
    font.setBold(bold)
    font.setItalic(italic)
    return font


@functools.lru_cache(maxsize=2048)
def has_italics(text: str) -> bool:
    """Italic faces cover far fewer scripts than upright ones, ours and the system's alike."""
    if text.isascii():
        return True
    face = QRawFont.fromFont(_font(FAMILY, 12, False, True))
    return all(face.supportsCharacter(ord(letter)) for letter in text)


@functools.lru_cache(maxsize=8192)
def is_in_a_font(letter: str) -> bool:
    if unicodedata.category(letter) in ("Cc", "Cf") or letter.isspace() or "\ufe00" <= letter <= "\ufe0f":
        return True
    layout = QTextLayout(letter, _font(FAMILY, 12, False, False))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    runs = layout.glyphRuns()
    # Where no font has a script, Qt draws boxes from a font with no tables. Asking its name can crash.
    return bool(runs) and all(
        run.rawFont().fontTable("head").size() and all(run.glyphIndexes()) for run in runs
    )


def is_right_to_left(text: str) -> bool:
    """As its first letter is."""
    ways = (unicodedata.bidirectional(letter) for letter in text)
    return next((way != "L" for way in ways if way in ("L", "R", "AL")), False)


@contextmanager
def noting_text(written: dict[str, str]) -> Iterator[None]:
    """Adds to `written` each text beyond ASCII that this thread draws, with a short placeholder for it."""
    token = _written.set(written)
    try:
        yield
    finally:
        _written.reset(token)


def note_text(text: str) -> str:
    """Its placeholder, or itself if it needs none."""
    written = _written.get()
    return text if written is None or text.isascii() else written.setdefault(text, f"¤{len(written)}")
