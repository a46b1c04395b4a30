"""The product and the oracle give the same verdicts on crowded random maps."""

import itertools
import random

import pytest

import deadground
from deadground.formats.native import dgmap
from tests.rules.battlefields import RULE_SETS, battlefield, stand_in
from tests.rules.oracle import look as oracle
from tests.rules.verdicts import differences

MAPS = 8


def looks(board, seed, count):
    """Observer, target and target type: mostly pairs of units, then points and stand-ins at units' places."""
    dice = random.Random(seed)
    tank, foot, peeper, opposite = board.units[-4:]
    pairs = [(tank, foot), (peeper, opposite), (opposite, peeper)]
    pairs += dice.sample(list(itertools.permutations(board.units, 2)), count - len(pairs))
    for number, (observer, target) in enumerate(pairs):
        if number % 5 < 3:
            yield observer.id, target.id, "infantry"
        else:
            beside = (target.at[0] + dice.uniform(-2, 2), target.at[1] + dice.uniform(-2, 2))
            yield observer.id, beside, target.type if number % 5 == 3 else stand_in(dice.random())


@pytest.mark.parametrize("rules", RULE_SETS)
def test_every_field_of_the_verdict_agrees_with_the_oracle(rules):
    for number in range(MAPS):
        seed = f"{rules} {number}"
        board = dgmap.from_fields(battlefield(seed))
        for observer, target, target_type in looks(board, seed, 25):
            options = {"rules": rules, "target_type": target_type}
            actual = deadground.look(board, observer, target, **options).to_dict()
            expected = oracle.look(board, observer, target, **options)
            assert not differences(actual, expected), (seed, observer, target, target_type)


def test_the_random_maps_bring_out_every_reason_and_kind_of_cover():
    found = set()
    for seed in range(20):
        board = dgmap.from_fields(battlefield(seed))
        for observer, target, target_type in looks(board, seed, 15):
            verdict = oracle.look(board, observer, target, target_type=target_type)
            found.add(verdict["cover"] if verdict["seen"] else verdict["reason"])
    reasons = {"range", "arc", "blind-spot", "blocked", "foliage", "turret-down", "camouflage"}
    assert found == reasons | {"open", "cover", "hull-down"}
