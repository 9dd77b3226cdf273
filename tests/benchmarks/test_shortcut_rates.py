"""The rates that docs/leakage.md quotes for each shortcut. Run with -s to see them.

Every case has the same bounds. One that cannot be met stays here, and fails.
"""

import pytest

from shortcut_simulations import HARMLESS, LEAKS, on_noise, simulate

SEEDS = range(20_000, 20_500)


_FOUND = {}


def simulated(scenario):
    """A leak that is planted in noise serves two tests."""
    if (key := repr(scenario)) not in _FOUND:
        _FOUND[key] = simulate(scenario, SEEDS)
    return _FOUND[key]


def called_inflated(name, scenario):
    found = simulated(scenario)
    share = (found.verdict == "inflated").mean()
    print(f"\n{name}: inflated {share:.1%}; gap {found.gap.mean():.3f} ± {found.gap.std():.3f}", end="")
    return share, found.gap.mean()


@pytest.mark.parametrize("name", LEAKS)
def test_a_leak_worth_a_tenth_is_called_inflated(name):
    share, gap = called_inflated(f"{name}, leak", LEAKS[name])
    assert gap == pytest.approx(0.10, abs=0.01)
    assert share >= 0.95


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_case_seldom_is(name):
    assert called_inflated(f"{name}, harmless", HARMLESS[name])[0] <= 0.07


@pytest.mark.parametrize("name", LEAKS)
def test_the_honest_arm_stays_at_chance_on_noise(name):
    honest = simulated(on_noise(LEAKS[name])).post_split.mean()
    print(f"\n{name}, noise: honest AUC {honest:.3f}", end="")
    assert honest == pytest.approx(0.5, abs=0.01)
