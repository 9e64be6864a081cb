import pytest

import supple
from support.robots import written


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Loads URDF text, as a file at some place under `tmp_path`."""
    monkeypatch.delenv("ROS_PACKAGE_PATH", raising=False)
    monkeypatch.delenv("AMENT_PREFIX_PATH", raising=False)
    return lambda text, at="robot.urdf", **options: supple.load(written(tmp_path / at, text), **options)
