"""Cover, snow and dust, in words."""

from collections.abc import Iterator

from deadground.model.terrain.types import Effect
from deadground.rules.facts.hull_down import is_half_hidden
from deadground.rules.facts.trenches import is_entrenched
from deadground.rules.part import JudgedLine
from deadground.rules.parts.cover import (
    HALF_HIDDEN,
    Cover,
    VisibilityCover,
    is_in_cover_terrain,
    row_that_applies,
)
from deadground.rules.parts.dust import Dust, dust_causes
from deadground.rules.parts.snow import SettledSnow, is_indoors
from deadground.rules.wording.steps import Step, explain, subjects
from deadground.text.lengths import format_number

_DUST = {
    "barrage": "the line passes through {barrage}",
    "fired": "the {who} fired a weapon of {calibre} mm or more",
    "reversing": "the {who} is reversing",
    "following": "the {who} is moving in a fast vehicle's dust",
    "plume": "the line passes through a fast vehicle's dust",
    "advancing": "the observer is advancing and looks back through its own dust",
}


def half_hidden_steps(judged: JudgedLine) -> Iterator[Step]:
    if judged.seen and judged.of(is_half_hidden(judged.lines)):
        state = "in cover" if judged.target.is_foot else "hull-down"
        yield Step(f"Cover: {subjects(judged)[1]('is')} {state}, {HALF_HIDDEN}.")


@explain.register
def _cover(part: Cover, judged: JudgedLine) -> Iterator[Step]:
    if judged.seen:
        rows, row = row_that_applies(judged.lines)
        cover, cause = rows[judged.of(row)]
        state = {"open": "in the open", "cover": "in cover"}.get(cover, cover)
        observer, target = subjects(judged)
        cause = cause.replace("it is", target.it("is"))
        yield Step(f"Cover: {target('is')} {state}{', ' if cause else ''}{cause}.")
        if judged.of(is_entrenched(judged.lines.target)) and not judged.fields["dug_in"]:
            yield Step(f"{observer('overlooks')} {target.them}, so {target.it('does')} not count as dug in.")


@explain.register
def _visibility(part: VisibilityCover, judged: JudgedLine) -> Iterator[Step]:
    if not judged.seen:
        return
    target = subjects(judged)[1]
    is_whole = judged.fields.get("fully_visible")
    if judged.of(is_half_hidden(judged.lines)):
        yield from half_hidden_steps(judged)
    elif judged.of(is_in_cover_terrain(judged.lines.target)):
        yield Step(f"Cover: {target('is')} within terrain that gives cover.")
    elif is_whole is False:
        yield Step(f"Cover: {target('is')} partly visible, so in cover.")
    else:
        yield Step(f"Cover: {target('is')} {'fully visible, so ' * bool(is_whole)}in the open.")


@explain.register
def _snow(part: SettledSnow, judged: JudgedLine) -> Iterator[Step]:
    if not (judged.seen and part.board.conditions.snow):
        return
    camouflage = judged.target.snow_camouflage
    target = subjects(judged)[1]
    has = f"Snow: {target('has')} {'no' if camouflage == 'none' else camouflage} snow camouflage"
    if judged.of(is_indoors(judged.lines.target)):
        yield Step(f"Snow: {target('is')} indoors, where it has no effect.")
    elif bonus := judged.fields["acquisition"]:
        yield Step(f"{has}, so {target.it('is')} acquired at {bonus:+g}.")
    elif camouflage == "none" and part.parameters["snow.acquisition.none"]:
        yield Step(f"{has}, so {target.it('counts')} as in the open.")


@explain.register
def _dust(part: Dust, judged: JudgedLine) -> Iterator[Step]:
    if judged.seen and judged.fields["obscured"]:
        calibre = format_number(part.parameters["dust.calibre"])
        causes = (cause for cause, applies in dust_causes(judged.lines, part).items() if judged.of(applies))
        passages = judged.lines.spans.passages(Effect.BARRAGE)
        rays = judged.lines.profile.ray
        crossed = passages.piece[rays[passages.first] == rays[judged.span]].tolist()
        barrage = (
            "a cloud of dust" if all(part.board.terrain[one].is_dust for one in crossed) else "a barrage"
        )
        words = (
            _DUST[cause.what].format(who=cause.who, calibre=calibre, barrage=barrage) for cause in causes
        )
        yield Step(f"Obscured: {' and '.join(words)}.")
