"""House rules as a TOML file."""

import os
import re
import tomllib
from pathlib import Path

import tomli_w
from pydantic import Field

from deadground.errors import MapError, located
from deadground.formats.files import PathLike, read_text, write_bytes
from deadground.formats.jsontext import TOO_DEEP, require_plain
from deadground.formats.native import dgmap
from deadground.limits import MAX_NESTING
from deadground.model.board import Board
from deadground.model.records import Record, Text
from deadground.model.terrain.own_types import OwnTypes
from deadground.rules.parameters import nested
from deadground.rules.rulesets import HouseRules, Rules, checked_id, checked_overrides

SUFFIX = ".toml"
MAX_BYTES = 256 * 1024
_TEXT_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*",
    re.DOTALL,
)


class _Header(Record):
    """All of a file that is not a parameter of the rules."""

    name: Text = ""
    terrain_types: OwnTypes = Field(default={})


def load_house_rules(path: PathLike) -> HouseRules:
    with located(path):
        return house_rules_from_text(read_text(path, MAX_BYTES))


def _require_modest(text: str) -> None:
    bare = _TEXT_OR_COMMENT.sub("", text)
    # The parser takes a time that grows with the square of a dotted key's length.
    if any(key.count(".") > MAX_NESTING for key in re.split("[=,\n]", bare)):
        raise MapError(TOO_DEEP)
    # It also reads hexadecimal numbers that are too long for Python to print in a message.
    if re.search(r"\b0[xob]\w{100}", bare):
        raise MapError("holds a number with too many digits")


def house_rules_from_text(text: str) -> HouseRules:
    # Pasted text brings odd spaces, and curly quotes where there are no straight ones round them.
    text = re.sub(r"[^\S\n]|\u200b", " ", re.sub(r"\r\n?", "\n", text))
    text = re.sub(r"""("[^"\n“”]*[“”][^"\n]*"|'[^'\n]*')|[“”]""", lambda found: found[1] or '"', text)
    _require_modest(text)
    try:
        tables = tomllib.loads(text)
    except RecursionError:
        raise MapError(TOO_DEEP) from None
    except ValueError as error:
        raise MapError(f"not valid TOML: {str(error)[:200]}") from None
    require_plain(tables)
    with located("extends"):
        if "extends" not in tables:
            raise MapError('is missing; begin the file with a line such as extends = "combined"')
        extends = checked_id(tables.pop("extends"))
    own = _Header.read({name: tables.pop(name) for name in _Header.model_fields if name in tables})
    return HouseRules(extends, checked_overrides(tables), own.name, own.terrain_types)


def save_house_rules(rules: HouseRules, path: PathLike) -> None:
    own = _Header(name=rules.name, terrain_types=dict(rules.terrain_types)).fields()
    write_bytes(path, tomli_w.dumps({"extends": rules.extends, **own, **nested(rules.overrides)}).encode())


def named_rules(rules: PathLike | None) -> Rules:
    """Resolves a rule set's id or the path of a house-rules file."""
    if rules is None:
        return None
    if isinstance(rules, str) and Path(rules).suffix.lower() != SUFFIX:
        try:
            return checked_id(rules)
        except MapError:
            if not os.path.isfile(rules):  # noqa: PTH113 (`Path` raises in a private folder)
                raise
    return load_house_rules(rules)


def load_under(path: PathLike, rules: Rules) -> Board:
    """A map whose terrain may be of the kinds that these rules define."""
    return dgmap.load(path, rules.terrain_types if isinstance(rules, HouseRules) else None)
