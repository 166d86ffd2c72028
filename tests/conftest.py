import hypothesis
import pytest

import mlp
from mlp.runs.lab import Lab

hypothesis.settings.register_profile("quick", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="module")
def module_data_folder(tmp_path_factory):
    """For fixtures that outlast a test, which must not see the real one either."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MLP_LAB_HOME", home := str(tmp_path_factory.mktemp("home")))
        yield home


@pytest.fixture(autouse=True)
def private_data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("MLP_LAB_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def quick_model():
    return mlp.train("quick", device="cpu")


@pytest.fixture(scope="module")
def lab():
    lab = Lab(saves=False)
    yield lab
    lab.close()
