"""Runs the scenario checks in the background and holds their results."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from deadground.analysis.checks.advantage import Advantage, advantages
from deadground.analysis.checks.compare import Comparison, compare
from deadground.analysis.checks.fairness import Fairness
from deadground.analysis.checks.heat import Heat
from deadground.analysis.checks.lanes import Lane
from deadground.analysis.checks.musts import Outcome, check_musts
from deadground.analysis.checks.report_data import HeatChoice, heat_choices
from deadground.analysis.checks.scenario import Checked, check
from deadground.analysis.layout.balance import Balanced, TerrainMove, balance
from deadground.analysis.matrix import Pair, who_sees_whom
from deadground.analysis.progress import Progress
from deadground.analysis.sampling.survey import Rules, Survey
from deadground.editor.features.checking.answers import Answer, Result, Work
from deadground.editor.shell.workbench import Workbench
from deadground.model.board import Board


class Checker(QObject):
    """Only the visible check is computed, except the musts, which are rechecked after every edit."""

    changed = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.bench, self._document = bench, bench.document
        self.answers: list[Answer[Any]] = []
        # The answer that the page on show needs.
        self._on_show: Answer[Any] | None = None
        self._fair: tuple[object, Fairness | None] = (None, None)
        self._mark: tuple[object, Lane | None] = (None, None)
        self._was_previewing = False
        self._shading: tuple[object, list[Advantage]] = (None, [])
        self._start_afresh()
        self.musts: Answer[list[Outcome]] = self._answer(
            "Checking requirements",
            lambda: (self._forces(), self.board.must),
            lambda: self._on_survey(check_musts),
        )
        self.check: Answer[Checked] = self._answer(
            "Checking the scenario", self._scenario, self._prepare_check
        )
        self.matrix: Answer[list[Pair]] = self._answer(
            "Judging pairs",
            self._forces,
            lambda: self._on_survey(lambda survey, progress: who_sees_whom(survey.context, progress)),
        )
        self.heat: Answer[Heat] = self._answer("Making the heat map", self._heat_basis, self._prepare_heat)
        self.comparison: Answer[Comparison] = self._answer(
            "Comparing",
            lambda: (self._forces(), self.other_rules, self.other_conditions),
            self._prepare_comparison,
        )
        self.balance: Answer[Balanced] = self._answer(
            "Looking for moves", lambda: (self._musts_basis(), self._balance_basis()), self._prepare_balance
        )
        self.trial: Answer[Balanced] = self._answer(
            "Weighing the moves", lambda: (self.balance.value, self.declined), self._prepare_trial
        )
        bench.view.changed.connect(self._follow_map)
        bench.document.replaced.connect(self._start_afresh)

    def _start_afresh(self) -> None:
        self.heat_choice: HeatChoice | None = None
        self.other_rules: Rules = None
        self.other_conditions: dict[str, Any] = {}
        self.compared_side: str | None = None
        self.declined: frozenset[TerrainMove] = frozenset()
        self._shaded_row: str | None = None
        self._seed = 0
        for answer in self.answers:
            answer.latest = None

    @property
    def board(self) -> Board:
        return self._document.board

    @property
    def is_allowed(self) -> bool:
        """Checks are off while viewing as a side, since they would reveal hidden units."""
        return self.bench.view.options.as_side is None

    @property
    def has_comparison(self) -> bool:
        return self.other_rules is not None or bool(self.other_conditions)

    @property
    def outcomes(self) -> list[Outcome] | None:
        return checked.musts if (checked := self.check.value) else self.musts.value

    @property
    def shown_heat(self) -> Heat | None:
        if not self.is_allowed:
            return None
        if self._on_show is self.comparison and self.has_comparison:
            ground = comparison.ground if (comparison := self.comparison.value) else []
            chosen = [one for one in ground if one.side == self.compared_side] or ground
            return chosen[0].heat if chosen else None
        return self.heat.value if self.heat_choice else None

    @property
    def mark(self) -> Lane | None:
        """The line, or the spot, that the last row clicked is about."""
        basis, line = self._mark
        return line if line and self._on_show and self.is_allowed and basis == self._forces() else None

    @property
    def is_fairness_stale(self) -> bool:
        return self._fair[0] != self._ground() or self.check.latest is None

    @property
    def shading(self) -> list[Advantage]:
        """Each side's ground in the chosen row of the fairness table."""
        if not (self._shaded_row and self.is_allowed and self.check.latest) or self.is_fairness_stale:
            return []
        checked = self.check.latest
        if self._shading[0] != (basis := (self._fair[0], self._shaded_row)):
            rows = (one for one in checked.fairness.measures if one.key == self._shaded_row)
            self._shading = basis, [one for row in rows for one in advantages(checked.survey, row)]
        return self._shading[1]

    def shade(self, key: str | None) -> None:
        if key != self._shaded_row:
            self._shaded_row = key
            self.heat_choice = None if key else self.heat_choice
            self.keep_up()

    @property
    def ghosts(self) -> dict[int, TerrainMove]:
        """The suggested moves that are ticked, by their numbers in the list."""
        found = self.balance.value if self._on_show is self.balance and self.is_allowed else None
        return {
            n: move for n, move in enumerate(found.moves if found else (), 1) if move not in self.declined
        }

    def decline(self, move: TerrainMove, is_declined: bool) -> None:
        self.declined = self.declined | {move} if is_declined else self.declined - {move}
        self.keep_up()

    def balance_again(self) -> None:
        self._seed += 1
        self.keep_up()

    def point_out(self, line: Lane | None) -> None:
        self._mark = (self._forces(), line)
        self.bench.canvas.redraw()

    def show(self, answer: Answer[Any] | None) -> None:
        if answer is not self._on_show:
            self._on_show, self._mark = answer, (None, None)
            if answer is self.balance:
                self.clear_overlay()
            self.keep_up()

    def choose_heat(self, choice: HeatChoice | None) -> None:
        self.heat_choice = choice
        self.heat.retry()
        if choice:
            self.clear_overlay()
        self.keep_up()

    def clear_overlay(self) -> None:
        """A unit's own shading would muddle a heat map or a line."""
        self.bench.view.select(())
        self.bench.view.set(watched=())

    def retry(self) -> None:
        for answer in self.answers:
            answer.retry()
        self.keep_up()

    def keep_up(self) -> None:
        is_free = self.is_allowed and not self._document.is_previewing
        if is_free and self.heat_choice and self.heat_choice not in heat_choices(self.board):
            self.heat_choice = None
        has_musts = self._on_show is self.check or self.check.value is not None
        wanted: dict[Answer[Any], bool] = {
            self.check: self._on_show is self.check,
            self.musts: bool(self.board.must) and not has_musts,
            self.matrix: self._on_show is self.matrix,
            self.heat: self.heat_choice is not None,
            self.comparison: self._on_show is self.comparison and self.has_comparison,
            self.balance: self._on_show is self.balance,
            self.trial: self._on_show is self.balance and self.balance.value is not None,
        }
        for answer, is_wanted in wanted.items():
            answer.keep_up(is_wanted and is_free)
        self._announce()

    def _follow_map(self) -> None:
        # Withdraw stale results once at the start of a gesture, not on every frame.
        is_previewing = self._document.is_previewing and self.board is not self._document.committed
        if not (is_previewing and self._was_previewing):
            self.keep_up()
        self._was_previewing = is_previewing

    def _announce(self) -> None:
        if checked := self.check.value:
            self._fair = (self._ground(), checked.fairness)
        self.changed.emit()
        self.bench.canvas.redraw()

    def _answer(
        self, doing: str, basis: Callable[[], object], prepare: Callable[[], Work[Result]]
    ) -> Answer[Result]:
        self.answers.append(answer := Answer(doing, self.bench.new_worker(), basis, prepare, self.keep_up))
        self.bench.task_bar.watch(answer)
        return answer

    def _ground(self) -> tuple[object, ...]:
        """The inputs of the ground statistics. Moving a unit changes none of them."""
        board = self.board
        rules = (
            board.rules,
            board.house_rules,
            board.conditions,
            board.checks.stand_in,
            board.grid,
            board.terrain_types,
            board.spot_heights,
        )
        return board.terrain, board.size, board.scale, board.sides, board.side_ids, rules

    def _forces(self) -> tuple[object, ...]:
        return self._ground(), self.board.units, self.board.groups

    def _musts_basis(self) -> tuple[object, ...]:
        names_turns = any(must.turn is not None for must in self.board.must)
        return self._forces(), self.board.must, names_turns and self._scenario()

    def _scenario(self) -> tuple[object, ...]:
        """The whole map except its dismissals, since a misspelt field can be anywhere."""
        document, checks = self._document, self.board.checks.replace(dismissed=())
        return self.board.replace(checks=checks), document.game.replace(checks=checks), document.turn

    def _heat_basis(self) -> tuple[object, ...]:
        choice = self.heat_choice
        return choice, self._forces() if choice and choice.kind == "enemies" else self._ground()

    def _on_survey(self, work: Callable[[Survey, Progress], Result]) -> Work[Result]:
        game, turn = self._document.game, self._document.turn
        return lambda progress: work(Survey(game, turn=turn), progress)

    def _prepare_check(self) -> Work[Checked]:
        basis, fair = self._fair
        return self._on_survey(partial(check, fair=fair if basis == self._ground() else None))

    def _balance_basis(self) -> tuple[object, ...]:
        return self.board.checks.replace(dismissed=()), self._seed

    def _prepare_balance(self) -> Work[Balanced]:
        seed = self._seed
        return self._on_survey(lambda survey, progress: balance(survey, seed, progress))

    def _prepare_trial(self) -> Work[Balanced]:
        assert self.balance.value
        return partial(self.balance.value.without, self.declined)

    def _prepare_heat(self) -> Work[Heat]:
        assert self.heat_choice
        return self._on_survey(self.heat_choice.make)

    def _prepare_comparison(self) -> Work[Comparison]:
        conditions, rules = self.other_conditions, self.other_rules
        return self._on_survey(
            lambda survey, progress: compare(survey, survey.under(conditions, rules), progress)
        )
