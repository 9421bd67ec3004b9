import pytest

from game.errors import InputError
from game.scenario.files import shipped
from game.scenario.loading import load_scenario
from game.scenario.rules import load_rules
from tests.sites import write_scenario


@pytest.mark.parametrize(
    ("altitude", "factor"), [(-50, 1), (900, 1), (901, 1.02), (1500, 1.05), (3000, 1.2), (3001, 1.25), (6000, 1.44)]
)
def test_osha_scales_only_the_electrical_part_with_altitude(altitude, factor):
    rules = load_rules("osha-10kv", altitude)
    assert (rules.approach_to_earth, rules.approach_to_phase) == pytest.approx(
        (0.61 + factor * 0.04, 0.61 + factor * 0.07)
    )
    assert (rules.flashover_to_earth, rules.flashover_to_phase) == pytest.approx((factor * 0.04, factor * 0.07))


def test_a_site_above_the_table_is_refused(tmp_path):
    with pytest.raises(InputError, match="no altitude factor for a site at 6100 m"):
        load_scenario(write_scenario(tmp_path, rules="osha-10kv", altitude_m=6100))


def test_the_chinese_distances_claim_no_verification():
    rules = load_rules("cn-10kv")
    assert (rules.approach_to_earth, rules.approach_to_phase, rules.rod_insulation) == (0.4, 0.6, 0.7)
    assert not any(rule.verified for _, _, rule in rules.sources())


@pytest.mark.parametrize("name", shipped("rules"))
def test_every_value_names_its_source(name):
    sources = load_rules(name).sources()
    assert len(sources) == 9
    assert all(len(rule.source) > 10 and value == rule.value for _, value, rule in sources)


def own_rules(folder, old, new):
    text = shipped("rules")["cn-10kv"].read_text(encoding="utf-8")
    (folder / "ours.yaml").write_text(text.replace(old, new), encoding="utf-8")
    path = write_scenario(folder)
    path.write_text(path.read_text(encoding="utf-8").replace("cn-10kv", "ours.yaml"), encoding="utf-8")
    return path


def test_own_rules_are_found_beside_the_scenario_and_can_be_overridden(tmp_path):
    path = own_rules(tmp_path, "value: 0.4\n", "value: 0.45\n")
    assert load_scenario(path).rules.approach_to_earth == 0.45
    assert load_scenario(path, "osha-10kv").rules.approach_to_earth == 0.65


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("value: 0.6\n", "value: 0.9\n", "line 10: approach_to_phase_m: cannot be more than twice"),
        ("value: 0.08", "value: 0", "contact_speed_m_s must be more than 0"),
        ("  source: This project's choice\n", "", "contact_speed_m_s: 'source' is missing"),
        ("steel_boom_m", "steel_boom", "did you mean 'steel_boom_m'"),
    ],
)
def test_unusable_rules_are_refused(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=cause):
        load_scenario(own_rules(tmp_path, old, new))
