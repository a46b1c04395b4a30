"""Spotting by a table and dice."""

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, get_args

import numpy as np

from deadground.arrays import Floats, Ints, Values, indices_of, pick, some
from deadground.caching import cached_property
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Status, Trait, Unit
from deadground.model.setting.conditions import minutes
from deadground.model.terrain.types import Effect, TerrainType
from deadground.rules.facts.ends import End, Sightlines, cached_fact
from deadground.rules.facts.hull_down import middle_shows
from deadground.rules.facts.trenches import is_entrenched
from deadground.rules.parameters import RuleParameters
from deadground.rules.part import Failure, JudgedLine, Margin, Part
from deadground.rules.parts.cover import VisibilityCover, is_in_cover_terrain
from deadground.rules.parts.range.base import Range
from deadground.rules.parts.range.chart import NIGHT_ROWS, period_at
from deadground.rules.parts.snow import SettledSnow
from deadground.rules.spotting.entries import ACQUISITION, COVERS
from deadground.rules.spotting.table import (
    CERTAIN,
    IMPOSSIBLE,
    Reading,
    SpottingTable,
    description_of,
    kind_words,
)
from deadground.sight import ALWAYS, Interval, Strips, only
from deadground.text.words import same_word

_NO_LINE = 10**6


class Rolls(NamedTuple):
    """What the dice showed: by a target's id, and for any other target. By default any roll may come."""

    by_id: tuple[tuple[str, float], ...] = ()
    otherwise: float = math.inf

    def with_spotted(self, ids: Iterable[str]) -> "Rolls":
        """A unit that is already spotted counts as having the best roll."""
        by_id = dict(self.by_id) | dict.fromkeys(ids, math.inf)
        return self._replace(by_id=tuple(sorted(by_id.items())))


class Readings(NamedTuple):
    """The different readings of the table on a cast, and by span the number of the one that applies."""

    each: list[Reading]
    number: Ints

    def edges(self) -> Floats:
        """By reading and band. Those with fewer bands have more of no length."""
        most = max(len(one.edges) for one in self.each)
        return np.array(
            [[*one.edges, *[max(one.edges, default=-1)] * (most - len(one.edges))] for one in self.each]
        )

    def needs(self) -> Floats:
        most = max(len(one.needs) for one in self.each)
        return np.array([[*one.needs, *[IMPOSSIBLE] * (most - len(one.needs))] for one in self.each])


@lru_cache(maxsize=4096)
def _first_line(table: SpottingTable, words: tuple[str, ...], column: str) -> tuple[int, int]:
    """The place among `words` of the first row that has this column, and the number of that line."""
    for rank, word in enumerate(words):
        for number, line in enumerate(table.lines):
            if line.column == column and same_word(word, [line.row]):
                return rank, number
    return _NO_LINE, -1


def _row_rank(unit: Unit, table: SpottingTable, column: str) -> int:
    return _first_line(table, kind_words(unit), column)[0]


def _line_number(unit: Unit, table: SpottingTable, column: str) -> int:
    return _first_line(table, kind_words(unit), column)[1]


def _bits(flags: Iterable[object]) -> int:
    """A set of modifiers, as a bit for each."""
    return sum(bool(flag) << number for number, flag in enumerate(flags))


def _met_by(unit: Unit, table: SpottingTable, role: str) -> int:
    """The modifiers whose words for that role, if they have any, fit the unit."""
    return _met_by_words(description_of(unit), table, role)


@lru_cache(maxsize=4096)
def _met_by_words(own: tuple[str, ...], table: SpottingTable, role: str) -> int:
    asked = (getattr(modifier, role) for modifier in table.modifiers)
    return _bits(not words or any(same_word(word, own) for word in words) for words in asked)


def _standing_height(end: End) -> Values:
    """Slopes count by whole contours, or one of any two units would be the higher."""
    return np.asarray(end.here(end.spans.level) * end.spans.terrain_index.contour + end.rise)


def _is_in(end: End, terrain: TerrainType) -> Values:
    if terrain.is_line:
        return is_entrenched(end)
    table = end.spans.table
    passages = end.spans.passages(Effect.NAMED)
    is_of_kind = np.array([one.kind == terrain.kind for one in table.types], bool)
    return end.here(end.profile.held_by(passages.where(is_of_kind[table.code[passages.piece]])))


@cached_fact
def readings_on(lines: Sightlines, part: "TableSpotting", partly_seen: bool) -> Readings:
    """The table is read once for each different situation, since a cast has few."""
    table = part.table
    protection = part.protection(lines, partly_seen=partly_seen)
    facts = (part.line_numbers(lines, protection["cover"]), part.applying(lines), protection[ACQUISITION])
    code = np.zeros(len(lines.profile), np.intp)
    for fact in facts:
        if fact.ndim:
            values = np.unique(fact)
            code = code * len(values) + values.searchsorted(fact)
    # A span for each code that occurs.
    example = np.full(code.max(initial=0) + 1, -1)
    example[code] = lines.profile.index
    each = []
    for span in example[example >= 0].tolist():
        line, applying, acquisition = (pick(fact, span).item() for fact in facts)
        modifiers = tuple(one for number, one in enumerate(table.modifiers) if applying >> number & 1)
        each.append(table.read(table.lines[line] if line >= 0 else None, modifiers, acquisition))
    return Readings(each, ((example >= 0).cumsum() - 1)[code])


@cached_fact
def _needs_on(lines: Sightlines, part: "TableSpotting") -> Floats:
    readings = readings_on(lines, part, False)
    band = np.zeros(len(readings.number), np.intp)
    for edge in readings.edges().T:
        band += lines.measured - TOLERANCE > edge[readings.number]
    return np.asarray(readings.needs()[readings.number, band])


class TableSpotting(Part):
    about = "A table of the roll that spots each kind of target, by its cover and its distance"
    reports = ("spot_chance", "spot_needs")
    rolls = Rolls()

    @classmethod
    def reads_under(cls, parameters: RuleParameters) -> Iterable[str]:
        yield "movement"
        for modifier in parameters.spotting.modifiers:
            words = (*modifier.target, *modifier.observer)
            yield from (f"status.{word}" for word in get_args(Status) if same_word(word, words))
            yield from (f"traits.{word}" for word in get_args(Trait) if same_word(word, words))
            yield from ["weather"] * bool(modifier.weather)
            yield from ["time", "moon", "searchlight", "status.light-on"] * bool(modifier.light)
            yield from ["storey"] * modifier.higher
            yield from SettledSnow.reads * (modifier.roll == ACQUISITION)

    def consult(self, parts: Mapping[str, Part]) -> None:
        self.table = self.parameters.spotting
        self.table.require_kinds(self.board.types)
        self._cover = parts.get("cover")
        self._snow = parts.get("snow")
        self._range = parts.get("range")

    @cached_property
    def _columns(self) -> dict[str, TerrainType]:
        """The columns that name terrain. Where two kinds overlap, the one on top comes first."""
        types = self.board.types
        named = {column: types[same_word(column, types) or column] for column in self.table.kinds}

        def height_in_pile(column: str) -> tuple[bool, bool, int, int]:
            terrain = named[column]
            return terrain.is_line, terrain.is_building, terrain.precedence, terrain.layer

        return {column: named[column] for column in sorted(named, key=height_in_pile, reverse=True)}

    def protection(self, lines: Sightlines, *, partly_seen: bool) -> dict[str, Values]:
        """The target's `cover` and `acquisition`, as its verdict has them."""
        fields = dict(self._cover.report(lines, {})) if self._cover else {}
        if self._snow:
            fields |= self._snow.report(lines, fields)
        else:
            fields |= SettledSnow(self.board, self.terrain_index).report(lines, {})
        if not self._cover:
            target = lines.target
            is_covered = target.here(lines.spans.in_close | lines.spans.in_building) | is_in_cover_terrain(
                target
            )
            fields["cover"] = np.where(is_covered, "cover", "open")
        if partly_seen:
            fields["cover"] = np.where(fields["cover"] == "open", "cover", fields["cover"])
        return fields

    def line_numbers(self, lines: Sightlines, cover: Values) -> Values:
        """By span: of the first row with a column that applies, the first such column. -1 for none."""
        target = lines.target
        is_covered = np.asarray(cover != "open")
        by_cover = (is_covered & (cover != "cover"), is_covered, np.asarray(True))
        applies = {column: _is_in(target, terrain) for column, terrain in self._columns.items()}
        best = np.asarray(_NO_LINE)
        number = np.asarray(-1)
        for column, holds in (applies | dict(zip(COVERS, by_cover, strict=True))).items():
            rank = target.each(_row_rank, self.table, column)
            if some(is_better := holds & (rank < best)):
                best = np.where(is_better, rank, best)
                number = np.where(is_better, target.each(_line_number, self.table, column), number)
        return number

    @cached_property
    def _light(self) -> tuple[str, ...]:
        conditions = self.board.conditions
        minute = minutes(conditions.time)
        if isinstance(self._range, Range) and "time" in self._range.reads:
            period = self._range.period(minute)
        else:
            period = period_at(minute, self.parameters)
        return (period, {"day": "day", "night": NIGHT_ROWS[conditions.moon]}.get(period, "twilight"))

    def _met_under(self, light: tuple[str, ...]) -> int:
        weather = self.board.conditions.weather
        return _bits(
            (not one.weather or weather in one.weather) and (not one.light or set(light) & set(one.light))
            for one in self.table.modifiers
        )

    @cached_property
    def goes_by_light(self) -> bool:
        is_dark = "day" not in self._light
        return self.has_lights and is_dark and self._met_under(("lit",)) != self._met_under(self._light)

    def applying(self, lines: Sightlines) -> Values:
        """By span, the modifiers that apply."""
        table = self.table
        met: Values = lines.target.each(_met_by, table, "target")
        met = met & lines.observer.each(_met_by, table, "observer")
        unlit = self._met_under(self._light)
        if self.goes_by_light:
            met = met & np.where(lines.target.is_lit, self._met_under(("lit",)), unlit)
        else:
            met = met & unlit
        if some(met & (from_above := _bits(one.higher for one in table.modifiers))):
            is_higher = _standing_height(lines.observer) > _standing_height(lines.target) + TOLERANCE
            met = np.where(is_higher, met, met & ~from_above)
        return np.asarray(met)

    @cached_property
    def _rolls_by_id(self) -> dict[str, float]:
        return dict(self.rolls.by_id)

    def roll_for(self, target: Unit) -> float:
        """Within what the dice can show, since the least that they can still spots what is automatic."""
        dice = self.table.dice
        return min(max(self._rolls_by_id.get(target.id, self.rolls.otherwise), dice.least), dice.most)

    def tests(self, lines: Sightlines) -> Mapping[Failure, Interval]:
        readings = readings_on(lines, self, False)
        roll = lines.target.each(self.roll_for) if self.rolls.by_id else self.roll_for(lines.target.units[0])
        needs = readings.needs()
        limit = np.full(len(readings.number), -1.0)
        for edge, least in zip(readings.edges().T, needs.T, strict=False):
            limit = np.where(least[readings.number] <= roll, edge[readings.number], limit)
        passing = lines.within(limit) if some(limit < np.inf) else ALWAYS
        if some(needs[:, 1:] < needs[:, :-1]):
            # A band that is harder than a farther one may leave a gap.
            passing &= only((_needs_on(lines, self) <= roll) | (lines.measured > limit))
        return {"camouflage": passing}

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        """Enough to choose the worse side of a tie. `conclude` has the last word."""
        return {"spot_needs": np.maximum(_needs_on(lines, self), self.table.dice.least)}

    @property
    def minds_partial_cover(self) -> bool:
        return isinstance(self._cover, VisibilityCover)

    def is_partly_seen(self, judged: JudgedLine) -> bool:
        """Whether the target has cover only because some of it is hidden, which no single line shows."""
        fields = judged.fields
        return (
            self.minds_partial_cover and fields.get("fully_visible") is False and fields["cover"] == "cover"
        )

    def reading_of(self, judged: JudgedLine) -> Reading:
        readings = readings_on(judged.lines, self, self.is_partly_seen(judged))
        return readings.each[readings.number.item(judged.span)]

    def conclude(self, judged: JudgedLine) -> Mapping[str, Any]:
        if not judged.seen:
            return {"spot_chance": 0, "spot_needs": None}
        reading = self.reading_of(judged)
        needs = reading.needs[reading.band_at(judged.distance)]
        if needs > self.roll_for(judged.target):
            judged.failed = ("camouflage",)
            return {"spot_chance": 0, "spot_needs": None, "line": None}
        if needs == CERTAIN:
            return {"spot_chance": 1, "spot_needs": None}
        return {"spot_chance": self.table.dice.chance_of(needs), "spot_needs": needs}

    def margins(self, unit: Unit) -> Iterable[Margin]:
        if unit.is_foot and self.terrain_index.table.has(Effect.TRENCH):
            yield Margin(Effect.TRENCH, unit.radius)
            yield Margin(Effect.TRENCH, -unit.radius)

    def breaks(self, lines: Sightlines) -> Iterable[Values]:
        """Where the cover changes, and so perhaps the column."""
        if self._cover:
            yield from self._cover.breaks(lines)
            yield from middle_shows(lines)

    def strips_by_roll(self, lines: Sightlines, seen: Interval) -> dict[float, Strips]:
        """Where no roll is needed, it is the least that the dice can show."""
        profile = lines.profile
        readings = readings_on(lines, self, False)
        start = np.maximum(profile.start, seen.low)
        end = np.minimum(profile.end, seen.high)
        span = indices_of(end > start)
        number = readings.number[span]
        # A row for each span that is seen, and a column for each band.
        edges = readings.edges()[number] + pick(lines.shortening, span)[..., None]
        high = np.minimum(edges, end[span, None])
        low = np.maximum(np.c_[np.zeros(len(span)), edges][:, :-1], start[span, None])
        row, band = (high > low).nonzero()
        needs = np.maximum(readings.needs()[number[row], band], self.table.dice.least)
        whole = (profile.ray[span[row]], low[row, band], high[row, band])
        return {
            roll: Strips(profile.rays.angle, *(column[needs == roll] for column in whole)).joined_up()
            for roll in set(needs.tolist()) - {IMPOSSIBLE}
        }
