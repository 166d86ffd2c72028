import hypothesis
import pytest

import mlp
from mlp.runs.lab import Lab

hypothesis.settings.register_profile("quick", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("quick")


@pytest.fixture(autouse=True)
def private_data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("MLP_LAB_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def quick_model():
    return mlp.train("quick", device="cpu")


@pytest.fixture(scope="module")
def lab():
    lab = Lab()
    yield lab
    lab.close()
