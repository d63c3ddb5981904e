import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("seeded"), max_examples=5000)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="run the whole sweeps, and not only a part of each")


def pytest_collection_modifyitems(config, items):
    for marker in ("targets", "peers"):
        for item in items:
            if marker not in config.getoption("markexpr") and item.get_closest_marker(marker):
                item.add_marker(pytest.mark.skip(reason=f"needs another language or library; run it with -m {marker}"))
    if not config.getoption("--slow"):
        for item in items:
            if item.get_closest_marker("slow"):
                item.add_marker(pytest.mark.skip(reason="part of a sweep; run it with --slow"))
