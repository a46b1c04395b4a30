"""Runs the scenario checks in the background and holds their results."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from deadground.analysis.attack.answers import Answers, answers_for
from deadground.analysis.attack.pictures import Picture
from deadground.analysis.checks.advantage import Advantage, advantages
from deadground.analysis.checks.compare import Comparison, compare
from deadground.analysis.checks.fairness import Fairness
from deadground.analysis.checks.heat import Heat
from deadground.analysis.checks.heat_choices import HeatChoice, heat_choices
from deadground.analysis.checks.report_data import heat_of
from deadground.analysis.checks.requirements import Outcome, check_requirements
from deadground.analysis.checks.scenario import CheckResult, check
from deadground.analysis.layout.balance import Balanced, balance
from deadground.analysis.layout.balancing.moves import TerrainMove
from deadground.analysis.matrix import Pair, who_sees_whom
from deadground.analysis.progress import Progress
from deadground.analysis.sampling.survey import Survey
from deadground.editor.background.derived import Derived, background_work
from deadground.editor.shell.workbench import Workbench
from deadground.model.board import Board
from deadground.rules.cache import ResultCache
from deadground.rules.rulesets import Rules
from deadground.rules.visibility import Segment

Result = TypeVar("Result")


class Checker(QObject):
    """Only the visible check is computed, except the requirements, which are rechecked after every edit."""

    changed = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.bench = bench
        self._document = bench.document
        # The answer that the page on show needs.
        self._shown: Derived[Any] | None = None
        self._fair: tuple[object, Fairness | None] = (None, None)
        self._mark: tuple[object, Segment | Picture | None] = (None, None)
        self._was_previewing = False
        self._cache = ResultCache()
        self._start_afresh()
        self.requirements = Derived[list[Outcome]](self, "Checking requirements")
        self.check = Derived[CheckResult](self, "Checking the scenario")
        self.attack = Derived[Answers](self, "Finding posts and approaches")
        self.matrix = Derived[list[Pair]](self, "Judging pairs")
        self.heat = Derived[Heat](self, "Making the heat map")
        self.comparison = Derived[Comparison](self, "Comparing")
        self.balance = Derived[Balanced](self, "Looking for moves")
        self.trial = Derived[Balanced](self, "Weighing the moves")
        for answer in background_work(self):
            answer.arrived.connect(self.refresh)
            bench.task_bar.watch(answer)
        bench.view.changed.connect(self._follow_map)
        bench.document.switched.connect(self._start_afresh)

    def _start_afresh(self) -> None:
        self.other_rules: Rules = None
        self.other_conditions: dict[str, Any] = {}
        self.compared_side: str | None = None
        self.declined: frozenset[TerrainMove] = frozenset()
        self._shaded_row: str | None = None
        self._seed = 0

    @property
    def board(self) -> Board:
        return self._document.board

    @property
    def heat_choice(self) -> HeatChoice | None:
        return self.bench.view.options.heat

    @property
    def is_allowed(self) -> bool:
        """Checks are off while viewing as a side, since they are about the whole scenario."""
        return self._document.side is None

    @property
    def has_comparison(self) -> bool:
        return self.other_rules is not None or bool(self.other_conditions)

    @property
    def outcomes(self) -> list[Outcome] | None:
        return checked.requirements if (checked := self.check.value) else self.requirements.value

    @property
    def shown_heat(self) -> Heat | None:
        if not self.is_allowed:
            return None
        if self._shown is self.comparison and self.has_comparison:
            ground = comparison.ground if (comparison := self.comparison.value) else []
            chosen = [one for one in ground if one.side == self.compared_side] or ground
            return chosen[0].heat if chosen else None
        return self.heat.value if self.heat_choice else None

    @property
    def mark(self) -> Segment | None:
        """The line, or the spot, that the last row clicked is about."""
        return marked if isinstance(marked := self._marked, Segment) else None

    @property
    def picture(self) -> Picture | None:
        """What the last row clicked says of the attack. It gives way to a selected unit's shading."""
        if self.bench.view.selected_units:
            return None
        return marked if isinstance(marked := self._marked, Picture) else None

    @property
    def _marked(self) -> Segment | Picture | None:
        key, marked = self._mark
        return marked if marked and self._shown and self.is_allowed and key == self._forces_key() else None

    @property
    def is_fairness_stale(self) -> bool:
        return self._fair[0] != self._ground_key() or self.check.latest is None

    @property
    def shading(self) -> list[Advantage]:
        """Each side's ground in the chosen row of the fairness table."""
        if not (self._shaded_row and self.is_allowed and self.check.latest) or self.is_fairness_stale:
            return []
        checked = self.check.latest
        rows = (one for one in checked.fairness.measures if one.key == self._shaded_row)
        return self._cache.get(
            "shading",
            (self._fair[0], self._shaded_row),
            lambda: [one for row in rows for one in advantages(checked.survey, row)],
        )

    def shade(self, key: str | None) -> None:
        if key != self._shaded_row:
            self._shaded_row = key
            if key:
                self.bench.view.set(heat=None)
            self.refresh()

    @property
    def ghosts(self) -> dict[int, TerrainMove]:
        """The suggested moves that are ticked, by their numbers in the list."""
        found = self.balance.value if self._shown is self.balance and self.is_allowed else None
        return {
            n: move for n, move in enumerate(found.moves if found else (), 1) if move not in self.declined
        }

    def decline(self, move: TerrainMove, is_declined: bool) -> None:
        self.declined = self.declined | {move} if is_declined else self.declined - {move}
        self.refresh()

    def balance_again(self) -> None:
        self._seed += 1
        self.refresh()

    def point_out(self, marked: Segment | Picture | None) -> None:
        self._mark = (self._forces_key(), marked)
        self.bench.canvas.redraw()

    def show(self, answer: Derived[Any] | None) -> None:
        if answer is not self._shown:
            self._shown = answer
            self._mark = (None, None)
            if answer is self.balance:
                self.clear_overlay()
            self.refresh()

    def clear_overlay(self) -> None:
        """A unit's own shading would muddle what a check draws."""
        self.bench.view.select(())
        self.bench.view.set(watched=(), heat=None)

    def retry(self) -> None:
        for answer in background_work(self):
            answer.retry()
        self.refresh()

    def refresh(self) -> None:
        """Ask for each answer that is wanted, and mark the rest as stale if the map has changed."""
        is_free = self.is_allowed and not self._document.is_previewing
        if is_free and self.heat_choice and self.heat_choice not in heat_choices(self.board):
            self.bench.view.set(heat=None)
        survey = partial(Survey, self._document.game, turn=self._document.turn)
        shown = self._shown

        def follow(
            answer: Derived[Result],
            is_wanted: object,
            key: object,
            work: Callable[[Survey, Progress], Result],
        ) -> None:
            if is_wanted and is_free:
                answer.ask(key, lambda job: work(survey(), job.progress))
            else:
                answer.expect(key)

        forces = self._forces_key()
        fair = self._fair[1] if self._fair[0] == self._ground_key() else None
        follow(self.check, shown is self.check, self._scenario_key(), partial(check, fair=fair))
        follow(self.attack, shown is self.attack, self._attack_key(), answers_for)
        has_outcomes = shown is self.check or self.check.value
        # The requirements of an attack share its searches, so they wait for those.
        is_searching = shown is self.attack and not (self.attack.value or self.attack.error)
        follow(
            self.requirements,
            self.board.must and not (has_outcomes or is_searching),
            self._requirements_key(),
            check_requirements,
        )
        follow(
            self.matrix,
            shown is self.matrix,
            forces,
            lambda survey, progress: who_sees_whom(survey.context, progress),
        )
        if choice := self.heat_choice:
            follow(
                self.heat,
                True,
                (choice, forces if choice.kind == "enemies" else self._ground_key()),
                partial(heat_of, choice),
            )
        else:
            self.heat.clear()
        other = self.other_conditions, self.other_rules
        follow(
            self.comparison,
            shown is self.comparison and self.has_comparison,
            (forces, other),
            lambda survey, progress: compare(survey, survey.under(*other), progress),
        )
        seed = self._seed
        key = self._requirements_key(), self.board.checks.replace(dismissed=()), seed
        follow(
            self.balance, shown is self.balance, key, lambda survey, progress: balance(survey, seed, progress)
        )
        declined = self.declined
        if found := self.balance.value:
            follow(
                self.trial,
                shown is self.balance,
                (found, declined),
                lambda _, progress: found.without(declined, progress),
            )
        else:
            self.trial.clear()
        self._announce()

    def _follow_map(self) -> None:
        # Withdraw stale results once at the start of a gesture, not on every frame.
        is_previewing = self._document.is_previewing and self.board is not self._document.committed
        if not (is_previewing and self._was_previewing):
            self.refresh()
        self._was_previewing = is_previewing

    def _announce(self) -> None:
        if checked := self.check.value:
            self._fair = (self._ground_key(), checked.fairness)
        self.changed.emit()
        self.bench.canvas.redraw()

    def _ground_key(self) -> tuple[object, ...]:
        """The inputs of the ground statistics. Moving a unit changes none of them."""
        board = self.board
        rules = (
            board.rules,
            board.house_rules,
            board.conditions,
            board.checks.stand_in,
            board.has_roles and board.checks.longest_lane is None,
            board.grid,
            board.terrain_types,
            board.spot_heights,
            board.surveys,
        )
        return board.terrain, board.size, board.scale, board.sides, board.side_ids, rules

    def _forces_key(self) -> tuple[object, ...]:
        return self._ground_key(), self.board.units, self.board.groups

    def _attack_key(self) -> tuple[object, ...]:
        """Reserves count too."""
        game = self._document.game
        return self._forces_key(), game.has_roles and (game.briefing.turns, game.units, game.turns)

    def _requirements_key(self) -> tuple[object, ...]:
        names_turns = any(requirement.turn is not None for requirement in self.board.must)
        return self._attack_key(), self.board.must, names_turns and self._scenario_key()

    def _scenario_key(self) -> tuple[object, ...]:
        """The whole map except its dismissals, since a misspelt field can be anywhere."""
        document = self._document
        checks = self.board.checks.replace(dismissed=())
        return self.board.replace(checks=checks), document.game.replace(checks=checks), document.turn
