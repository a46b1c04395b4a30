"""Trims a deployment zone to its hidden ground, in the background."""

from functools import partial

from deadground.analysis.attack.trimming import Trimmed, trimmed_zone
from deadground.analysis.sampling.survey import Survey
from deadground.editor.shell.workbench import Workbench
from deadground.model.edits.shaping import swapped
from deadground.text.lengths import counted
from deadground.text.words import percent


def trim_zone(bench: Workbench, zone_id: str) -> None:
    before = bench.document.committed
    [zone] = (piece for piece in before.terrain if piece.id == zone_id)
    label = before.label_of(zone)

    def done(trimmed: Trimmed) -> None:
        parts = trimmed.parts
        board = bench.document.committed
        if board.terrain != before.terrain:
            bench.say(f"The terrain changed meanwhile, so {label} was left as it was.")
        elif parts == [zone]:
            bench.say(f"No enemy zone sees any of {label}.")
        else:
            bench.view.commit("Trim zone", *swapped(board, {zone.id: parts}))
            share = sum(part.shape.area for part in parts) / zone.shape.area
            kept = f"Kept the hidden {percent(share)} of {label}, in {counted(len(parts), 'part')}."
            bench.say(kept if trimmed.is_sure else f"{kept} A sliver may still be seen: trim it again.")

    bench.jobs.add(f"Trimming {label}", partial(trimmed_zone, Survey(before), zone), done)
