"""Sound, in words."""

from collections.abc import Iterator

from deadground.model.forces.units import Unit
from deadground.rules.part import JudgedLine
from deadground.rules.parts.sound.base import Sound, noise_of
from deadground.rules.parts.sound.listening import Listening, is_masked
from deadground.rules.parts.sound.signature import SignatureSound, counts_by_way, ways_of_sound
from deadground.rules.wording.steps import Step, explain, length_words, subjects
from deadground.text.grammar import subject
from deadground.text.lengths import counted, format_number


def heard_as(source: Unit, contact: str | None) -> str:
    """All that a listener learns of what it hears."""
    if contact == "weapon":
        return source.armament.name or f"{source.armament.kind} fire"
    return "gunfire" if source.fired else "foot" if source.is_foot else "a vehicle"


def silence(part: Sound, source: Unit) -> Step | None:
    """Why nothing could be heard of the source, if so."""
    if not part.board.conditions.atmosphere:
        return Step("Sound: there is no air to carry it.", "unheard")
    return (
        None
        if noise_of(source, part.parameters)
        else Step(f"Sound: {subject(source.label)('is')} silent.", "unheard")
    )


def _carries(part: Sound, judged: JudgedLine, reach: float, suffix: str) -> Step:
    noise = format_number(noise_of(judged.target, part.parameters))
    text = f"noise {noise} carries {length_words(part)(reach)}{suffix}"
    return Step.of_test("unheard", not judged.fields["heard"], ("Heard", "Not heard"), text)


@explain.register
def _listening(part: Listening, judged: JudgedLine) -> Iterator[Step]:
    source = judged.target
    listener = subjects(judged)[0]
    if silent := silence(part, source):
        yield silent
    elif not judged.observer.has("recon"):
        yield Step(f"Not heard: only a recon unit listens, and {listener('is')} not one.", "unheard")
    else:
        masked = judged.of(is_masked(judged.lines, part))
        suffix = ", masked by a nearer sound" * masked
        if judged.fields["heard"]:
            suffix += f"; {listener('hears')} {heard_as(source, None)}, {judged.fields['volume']}"
        yield _carries(
            part, judged, part.carry(source) * (part.parameters["sound.masked"] if masked else 1), suffix
        )


def _obstructed(part: SignatureSound, judged: JudgedLine) -> str:
    ways = zip(ways_of_sound(judged.lines), counts_by_way(judged.lines), strict=True)
    walls, trees, trench, detour = min(ways, key=lambda way: judged.of(way[1]))[0]
    through = [counted(judged.of(walls), "wall")] if judged.of(walls) else []
    if belts := int(judged.of(trees.base) + judged.of(trees.rate) * judged.length):
        through.append(f"{belts} × {length_words(part)(part.parameters['sound.trees'])} of trees")
    if judged.of(trench):
        through.append("the listener's trench")
    words = [f"through {' and '.join(through)}"] if through else []
    if detour:
        words.append("round what lies between, which counts as one obstruction")
    return f" {', and '.join(words) or 'unobstructed'}"


@explain.register
def _signature(part: SignatureSound, judged: JudgedLine) -> Iterator[Step]:
    source = judged.target
    contact = judged.fields["contact"]
    listener = subject(judged.observer.label)
    yield silence(part, source) or _carries(
        part, judged, judged.fields["sound_range"], _obstructed(part, judged)
    )
    if contact == "location" and not judged.seen:
        yield Step(f"Contact: {listener('locates')} {source.label} by the muzzle flash.")
    elif contact in ("type", "weapon"):
        nature = heard_as(source, contact)
        yield Step(f"Contact: {listener('learns')} only a rough bearing, and that it is {nature}.")
