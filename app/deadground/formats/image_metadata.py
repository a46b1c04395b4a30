"""Strips a picture's file to what draws it. Tags can say who made a picture, with what, and where.

Each format has a list of what is kept, so that a kind of tag that nobody thought of goes too. The pixels are
not decoded and saved afresh, which would cost a JPEG some of its quality.
"""

import re
import struct

_PNG_START = b"\x89PNG\r\n\x1a\n"
_PNG_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND")
_WEBP_CHUNKS = (b"VP8X", b"ALPH", b"VP8 ", b"VP8L")
_WEBP_HAS_ALPHA = 0x10
# Frames, tables, the restart interval and scans.
_JPEG_SEGMENTS = frozenset((*range(0xC0, 0xC8), *range(0xC9, 0xD0), 0xDA, 0xDB, 0xDC, 0xDD))
_JPEG_SCAN = 0xDA
_JPEG_END = 0xD9
_JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
_BARE_JFIF = b"\xff\xe0\x00\x10JFIF\x00\x01\x01\x00\x00\x01\x00\x01\x00\x00"
_BARE_ADOBE = b"\xff\xee\x00\x0eAdobe\x00\x64\x00\x00\x00\x00"


def stripped(content: bytes) -> bytes | None:
    """A PNG, JPEG or WebP with the same pixels and nothing else. None if it must be saved afresh instead."""
    if content.startswith(_PNG_START):
        return _png(content)
    if content.startswith(b"\xff\xd8"):
        return _jpeg(content)
    return _webp(content) if content[8:12] == b"WEBP" else None


def _png(content: bytes) -> bytes | None:
    kept = [_PNG_START]
    at = len(_PNG_START)
    while at + 12 <= len(content):
        size, name = struct.unpack_from(">I4s", content, at)
        if name in _PNG_CHUNKS:
            kept.append(content[at : at + size + 12])
        if name == b"IEND":
            return None if size else b"".join(kept)
        at += size + 12
    return None


def _jpeg(content: bytes) -> bytes | None:
    kept = [content[:2]]
    at = 2
    is_in_scan = False
    while marker := _JPEG_MARKER.search(content, at):
        if is_in_scan:
            kept.append(content[at : marker.start()])
        if (code := marker[0][1]) == _JPEG_END:
            return b"".join(kept) + marker[0]
        at = marker.end() + int.from_bytes(content[marker.end() : marker.end() + 2])
        segment = content[marker.start() : at]
        is_in_scan = code == _JPEG_SCAN
        if code in _JPEG_SEGMENTS:
            kept.append(segment)
        # These two say how the colours are coded. The first may also hold a thumbnail.
        elif code == 0xE0 and segment[4:9] == b"JFIF\0":
            kept.append(_BARE_JFIF)
        elif code == 0xEE and segment[4:9] == b"Adobe" and len(segment) > len(_BARE_ADOBE):
            kept.append(_BARE_ADOBE + segment[15:16])
    return None


def _webp(content: bytes) -> bytes | None:
    kept = [b"WEBP"]
    at = 12
    while at + 8 < len(content):
        name, size = struct.unpack_from("<4sI", content, at)
        chunk = content[at : at + 8 + size] + bytes(size % 2)
        if name == b"VP8X":
            chunk = chunk[:8] + bytes([content[at + 8] & _WEBP_HAS_ALPHA]) + chunk[9:]
        if name in _WEBP_CHUNKS:
            kept.append(chunk)
        if name in (b"VP8 ", b"VP8L"):
            body = b"".join(kept)
            return b"RIFF" + struct.pack("<I", len(body)) + body
        at += len(chunk)
    return None
