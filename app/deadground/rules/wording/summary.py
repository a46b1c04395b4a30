"""The last steps of a verdict, and the whole of it in one sentence."""

from collections.abc import Iterator, Mapping, Sequence

from deadground.rules.facts.measure import range_scale
from deadground.rules.part import JudgedLine, Part
from deadground.rules.parts.bases import AnyPartEnds, BaseMeasure
from deadground.rules.wording.spotting import odds_text
from deadground.rules.wording.steps import Step, blocker_name, explain, length_words, subjects
from deadground.text.grammar import subject
from deadground.text.lengths import format_number
from deadground.text.words import capital

_COVER = {"cover": "in cover", "open": "in the open"}


@explain.register
def _measure(part: BaseMeasure, judged: JudgedLine) -> Iterator[Step]:
    yield Step(f"Distance: {length_words(part)(judged.distance)} from base to base.")


@explain.register
def _any_part(part: AnyPartEnds, judged: JudgedLine) -> Iterator[Step]:
    if judged.proof:
        text = "the line between the centres fails, but one between other points of the bases is clear"
        yield Step(f"Any part: {text}.", "exception")
    elif judged.failed and judged.failed[0] in ("blocked", "foliage"):
        yield Step("Any part: no line from base to base is clear. This is the one between the centres.")


def closing_steps(
    parts: Mapping[str, Part], sight: JudgedLine, sides: Sequence[JudgedLine]
) -> Iterator[Step]:
    """`sides` has the two lines of a tie."""
    if sight.seen and "relief" not in parts:
        yield Step("Relief: under these rules no terrain blocks sight.", "exception")
    if sides[1:] and len({(side.failed[:1], sight.seen and side.fields.get("cover")) for side in sides}) > 1:
        yield Step(
            "Tie: the line grazes a corner or an edge, so the worse of its two sides counts.", "exception"
        )
    observer, target = subjects(sight)
    if sight.fields.get("spot_needs"):
        yield Step(f"So {observer.name} can spot {target.name}, if the roll succeeds.")
        return
    yield Step(f"So {observer('sees') if sight.seen else observer('does') + ' not see'} {target.name}.")


def in_brief(sight: JudgedLine) -> str:
    observer, target = subjects(sight)
    if not sight.seen:
        heard = f" But {observer('hears')} {target.them}." if sight.fields.get("heard") else ""
        return f"No. {_hidden(sight)}.{heard}"
    cover = sight.fields.get("cover")
    away = range_scale(sight.lines.board, sight.lines.parameters).aloud(sight.distance)
    state = f", {_COVER.get(cover, cover)}" if cover else ""
    if needs := sight.fields.get("spot_needs"):
        odds = odds_text(needs, sight.lines.parameters.spotting.dice)
        return f"Needs {odds}. {capital(observer.name)} can spot {target.name}{state}, {away} away."
    if cover == "cover" and sight.fields.get("fully_visible") is False:
        return f"Yes. {observer('sees')} {target.name}, {away} away: partly visible, so in cover."
    return f"Yes. {observer('sees')} {target.name}{state}, {away} away."


def _hidden(sight: JudgedLine) -> str:
    observer, target = subjects(sight)
    board = sight.lines.board
    reason = sight.failed[0]
    if reason == "blocked" and (block := sight.blocker):
        return f"{subject(capital(blocker_name(board, block.piece)))('hides')} {target.name}"
    aloud = range_scale(board, sight.lines.parameters).aloud
    if reason == "foliage" and "hindrance" in sight.fields:
        hindrance = format_number(sight.fields["hindrance"], 2)
        return f"A hindrance of {hindrance} lies between {observer.name} and {target.name}"
    if reason == "range":
        limit = aloud(sight.fields["max_range"])
        return f"{target('is')} {aloud(sight.distance)} away, and {observer('sees')} only {limit}"
    return {
        "arc": f"{observer('is')} facing away from {target.name}",
        "blind-spot": f"{observer('is')} closed up, and {target('is')} in {observer.its} blind spot",
        "foliage": f"Too much close terrain lies between {observer.name} and {target.name}",
        "turret-down": f"{target('is')} turret-down behind the crest",
        "camouflage": f"{target('is')} too well hidden to make out at {aloud(sight.distance)}",
    }.get(reason, f"{target('is')} in dead ground")
