"""The worked examples, which both the product and the oracle must get right."""

import json
from pathlib import Path

import pytest

import deadground
from deadground.formats.native import dgmap
from tests.rules.oracle import look as oracle

FILES = sorted(Path(__file__).with_name("cases").glob("*.json"))
CASES = {
    f"{file.stem}: {case['name']}": case
    for file in FILES
    for case in json.loads(file.read_text(encoding="utf-8"))
}
TIES = "true-sight: nothing leaks through a joint, past a corner or along a wall"
PLAIN_CASES = [name for name, case in CASES.items() if name != TIES and "house_rules" not in case["map"]]


def check(case, judge):
    board = dgmap.from_fields(case["map"])
    for look in case["looks"]:
        target = look["target"] if isinstance(look["target"], str) else tuple(look["target"])
        verdict = judge(board, look["observer"], target, target_type=look.get("target_type", "infantry"))
        assert {field: verdict.get(field) for field in look["expect"]} == look["expect"], look


def test_every_rule_set_has_worked_examples():
    assert {file.stem for file in FILES} == set(oracle.RULE_SETS)


@pytest.mark.parametrize("name", CASES)
def test_the_product_gives_the_worked_answer(name):
    check(CASES[name], lambda *where, **options: deadground.look(*where, **options).to_dict())


@pytest.mark.parametrize("name", PLAIN_CASES)
def test_the_oracle_gives_the_worked_answer(name):
    check(CASES[name], oracle.look)
