"""Deadground: line of sight, dead ground and sound for tabletop wargames. Importing it loads no Qt."""

from deadground.api import earshot, look, view
from deadground.formats.dgmap import load, save
from deadground.model.board import Board
from deadground.model.errors import MapError
from deadground.rules.verdict import Verdict
from deadground.rules.views import View

__all__ = ["Board", "MapError", "Verdict", "View", "earshot", "load", "look", "save", "view"]
