"""A roster's text, in the encoding that was asked for or else the likeliest."""

from deadground.errors import MapError
from deadground.formats.exchange.job import ImportJob
from deadground.formats.files import decode_with_encoding
from deadground.text.words import quoted

_SCORED_BYTES = 1024 * 1024


def text_of(job: ImportJob, content: bytes) -> str:
    job.fit.idle.add("sheet")
    if name := job.options.encoding:
        try:
            return content.decode(name)
        except UnicodeError:
            raise MapError(f"is not in the encoding {quoted(name)} (--encoding)") from None
        except (LookupError, ValueError):
            raise MapError(
                f"unknown encoding {quoted(name)}; use one such as utf-8 or windows-1250"
            ) from None
    text, name = decode_with_encoding(content)
    if name == "cp1252":
        # Only the names, which the opening does not reach, tell one code page from another.
        text, name = decode_with_encoding(content, ("cp1252", "cp1251"), _SCORED_BYTES)
    if not text.isascii():
        title = name.upper().replace("_", "-").replace("CP", "Windows-")
        job.summary.assume(f"The text is in {title} (--encoding).")
    return text
