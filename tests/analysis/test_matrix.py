import pytest

from deadground.analysis.matrix import who_sees_whom
from deadground.formats.native import dgmap
from deadground.rules.context import RulesContext
from tests.rules.battlefields import RULE_SETS, battlefield, snapped_battlefield


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("make", [battlefield, snapped_battlefield])
def test_the_quick_table_agrees_with_whole_verdicts(rules, make):
    for seed in range(3):
        context = RulesContext(dgmap.from_fields(make(seed)), rules)
        quick = who_sees_whom(context)
        whole = who_sees_whom(context, explain=True)
        assert quick
        for name in ("seen", "reason", "heard", "cover", "distance", "bearing"):
            expected = [getattr(pair.verdict, name) for pair in whole]
            assert [getattr(pair.verdict, name) for pair in quick] == pytest.approx(expected)
