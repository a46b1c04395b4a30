"""A page as SVG, with a named group for each layer and real text.

Qt writes each layer. This joins them, drops Qt's empty groups and idle attributes, and embeds the font.
"""

import base64
import io
import itertools
import re
import string
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import shiboken6
from fontTools import subset
from fontTools.ttLib import TTFont
from PySide6.QtCore import QRectF
from PySide6.QtSvg import QSvgGenerator

from deadground.analysis.progress import Progress, quietly, tracked
from deadground.errors import MapError
from deadground.render.export.page import POINTS_PER_INCH, Page, PageLayer
from deadground.render.export.writers.devices import painting_on
from deadground.render.fonts import FAMILY, FONT_FILES, is_right_to_left, lettered_in, noting_text
from deadground.render.primitives.pens import saved_state
from deadground.text.lengths import format_number

# Cutting a font down takes longer than drawing a figure. With these always in it, a book's figures share one.
_USUAL_LETTERS = frozenset(string.printable.strip() + " \u00a0°²·×–−’“”…′″")
_NAMESPACES = {
    "xmlns": "http://www.w3.org/2000/svg",
    "xmlns:xlink": "http://www.w3.org/1999/xlink",
    "xmlns:inkscape": "http://www.inkscape.org/namespaces/inkscape",
}
_PREFIXES = {"http://www.w3.org/1999/xlink": "xlink:", "http://www.w3.org/XML/1998/namespace": "xml:"}
# For programs that ignore an embedded font: the nearest in width first.
_FAMILIES = f"'{FAMILY}', 'Source Sans 3', Calibri, Carlito, 'Arial Narrow', 'Nimbus Sans Narrow', sans-serif"
_IDLE = {
    "fill-opacity": "1",
    "stroke-opacity": "1",
    "stroke-dashoffset": "0",
    "vector-effect": "none",
    "transform": "matrix(1,0,0,1,0,0)",
}
_DEFINED = ("clipPath", "linearGradient", "radialGradient")
_NO_ROOM = "the temporary folder is full, or cannot be written"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def svg_of(page: Page, progress: Progress = quietly) -> bytes:
    with lettered_in(page.font):
        return _svg_of(page, progress)


def _svg_of(page: Page, progress: Progress) -> bytes:
    width, height = (f"{format_number(mm, 3)}mm" for mm in page.size_mm)
    view = f"0 0 {format_number(page.width, 3)} {format_number(page.height, 3)}"
    root = Element("svg", _NAMESPACES, version="1.1", width=width, height=height, viewBox=view)
    root.attrib |= {
        "font-family": f"{page.font!r}, {_FAMILIES}" if page.font else _FAMILIES,
        "fill-rule": "evenodd",
    }
    SubElement(root, "title").text = _NOT_XML.sub("", page.title)
    definitions = SubElement(root, "defs")
    if page.background is not None:
        whole = QRectF(0, 0, page.width, page.height)
        SubElement(_group(root, "page"), "rect", _rectangle(whole), fill=page.background.name())
    for layer in tracked(list(page.layers()), progress):
        if not (drawn := list(_drawn(page, layer, definitions))):
            continue
        group = _group(root, layer.name)
        group.extend(drawn)
        if layer.is_clipped:
            clip = SubElement(definitions, "clipPath", id=f"{layer.name}-window")
            SubElement(clip, "rect", _rectangle(layer.box))
            group.set("clip-path", f"url(#{layer.name}-window)")
    # A house font is named and not embedded, which its licence may forbid.
    if not page.font:
        SubElement(definitions, "style", type="text/css").text = "".join(_font_faces(root))
    content: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return content + b"\n"


def _group(root: Element, name: str) -> Element:
    group = SubElement(root, "g", {"id": name, "inkscape:groupmode": "layer", "inkscape:label": name})
    group.text = group.tail = "\n"
    return group


def _rectangle(box: QRectF) -> dict[str, str]:
    sizes = {"x": box.x(), "y": box.y(), "width": box.width(), "height": box.height()}
    return {name: format_number(size, 3) for name, size in sizes.items()}


def _written(page: Page, layer: PageLayer) -> str:
    """Qt's SVG for a layer. It goes through a file, since a QBuffer can deadlock with the window."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "layer.svg")
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setFileName(str(path))
        generator.setResolution(POINTS_PER_INCH)
        generator.setViewBox(QRectF(0, 0, page.width, page.height))
        try:
            with painting_on(generator, _NO_ROOM) as painter, saved_state(painter), noting_text(page.written):
                painter.translate(layer.box.topLeft())
                layer.paint(painter)
        finally:
            # This closes the file.
            shiboken6.delete(generator)
        text = path.read_text("utf-8", "replace")
    if not text.rstrip().endswith("</svg>"):
        raise MapError(_NO_ROOM)
    return text


def _from_qt(page: Page, layer: PageLayer) -> Element:
    root = ElementTree.fromstring(_NOT_XML.sub("", _written(page, layer)))
    for element in root.iter():
        element.tag = _plain(element.tag)
        element.attrib = {_plain(name): value for name, value in element.attrib.items()}
    return root


def _plain(name: str) -> str:
    namespace, _, local = name.lstrip("{").rpartition("}")
    return _PREFIXES.get(namespace, "") + local


def _drawn(page: Page, layer: PageLayer, definitions: Element) -> Iterator[Element]:
    """The layer's shapes. Those in a row with one style share a group, which Qt writes once for each."""
    root = _from_qt(page, layer)
    _restore_text(root, page.written)
    for defined in [element for element in root.iter() if element.tag in _DEFINED]:
        defined.set("id", f"{layer.name}-{defined.get('id')}")
        definitions.append(defined)
    for element in root.iter():
        for name in ("fill", "stroke", "clip-path"):
            if element.get(name, "").startswith("url(#"):
                element.set(name, element.attrib[name].replace("#", f"#{layer.name}-"))
    for clip_path, clipped in itertools.groupby(_shapes(root, "", {}), key=lambda found: found[0]):
        groups = []
        for style, styled in itertools.groupby(clipped, key=lambda found: found[1]):
            groups.append(Element("g", style))
            groups[-1].extend(shape for _, _, shape in styled)
            groups[-1].tail = "\n"
        if clip_path:
            outer = Element("g", {"clip-path": clip_path})
            outer.extend(groups)
            groups = [outer]
        yield from groups


def _restore_text(root: Element, written: dict[str, str]) -> None:
    """Each label is one text. One that reads from the right is marked so, but is still placed by its left."""
    whole = {placeholder: _NOT_XML.sub("", text) for text, placeholder in written.items()}
    for element in root.iter("text"):
        if text := whole.get(element.text or ""):
            element.text = f"\u202b{text}\u202c" if is_right_to_left(text) else text


def _shapes(
    group: Element, clip: str, style: dict[str, str]
) -> Iterator[tuple[str, dict[str, str], Element]]:
    for child in group:
        if child.tag == "g":
            yield from _shapes(child, child.get("clip-path", clip), child.attrib)
        elif child.tag not in ("defs", "title", "desc", "clipPath") and child.get("d") != "":
            child.tail = None
            child.attrib = _needed(child.attrib)
            kept = {name: value for name, value in _needed(style).items() if not name.startswith("font")}
            if child.tag == "text":
                _finish_text(child, style)
                kept = {name: kept[name] for name in ("transform", "opacity") if name in kept}
            yield clip, kept, child


def _needed(attributes: dict[str, str]) -> dict[str, str]:
    idle = _IDLE | {"font-family": attributes.get("font-family", "")}
    return {name: value for name, value in attributes.items() if idle.get(name) != value}


def _finish_text(text: Element, style: dict[str, str]) -> None:
    """Keeps a halo as stroked text, so that it fits whatever font a program substitutes."""
    if style.get("stroke-linejoin") == "round":
        text.attrib |= {name: value for name, value in _needed(style).items() if name.startswith("stroke")}
        text.set("aria-hidden", "true")


def _font_faces(root: Element) -> Iterator[str]:
    """`@font-face` rules that embed the letters in use from each face."""
    used: defaultdict[tuple[bool, bool], set[str]] = defaultdict(set)
    for text in root.iter("text"):
        used[text.get("font-weight") in ("700", "bold"), text.get("font-style") == "italic"].update(
            text.text or ""
        )
    for (bold, italic), letters in sorted(used.items()):
        woff = _cut_down(FONT_FILES[2 * bold + italic], "".join(sorted(letters | _USUAL_LETTERS)))
        yield (
            f"\n@font-face {{ font-family: '{FAMILY}'; font-weight: {700 if bold else 400};"
            f" font-style: {'italic' if italic else 'normal'};"
            f" src: url(data:font/woff;base64,{base64.b64encode(woff).decode()}); }}"
        )


@lru_cache(maxsize=16)
def _cut_down(font_file: str, letters: str) -> bytes:
    font = TTFont(font_file, recalcTimestamp=False)
    options = subset.Options(hinting=False, layout_features=["kern"], name_IDs=[0, 1, 2, 13, 14])
    options.drop_tables += ["BASE", "DSIG", "SVG"]
    cutter = subset.Subsetter(options)
    cutter.populate(text=letters)
    cutter.subset(font)
    font.flavor = "woff"
    file = io.BytesIO()
    font.save(file)
    return file.getvalue()
