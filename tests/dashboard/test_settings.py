import pytest

from core.errors import InputError
from dashboard.server.settings import read_settings


def test_the_environment_overrides_the_hosted_limits():
    assert read_settings(True, {}).max_steps < read_settings(False, {}).max_steps
    assert read_settings(True, {"BANDIT_MAX_STEPS": "5000", "PATH": "/bin"}).max_steps == 5000


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("BANDIT_MAX_STEP", "5", "BANDIT_MAX_STEPS"),
        ("BANDIT_HEAVY_JOBS", "0", "greater than 0"),
        ("BANDIT_PATH_PREFIX", "bandit", "/bandit/"),
        ("BANDIT_FRAME_ANCESTORS", "*; script-src *", "https://"),
    ],
)
def test_a_bad_setting_is_named(variable, value, cause):
    with pytest.raises(InputError) as caught:
        read_settings(True, {variable: value})
    assert caught.value.field == variable and cause in caught.value.cause
