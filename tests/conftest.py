import os

import hypothesis
import pytest
from support import ROOT

# The tests choose their own settings, and keep their libraries out of the user's cache.
for variable in ("BACKEND", "ISA", "SOC", "STRICT"):
    os.environ.pop(f"MS_CUSTOM_OPS_{variable}", None)
os.environ.setdefault("MS_CUSTOM_OPS_CACHE", str(ROOT / "build/test-cache"))

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    """MindSpore writes into the working directory."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["graph", "pynative"])
def mode(request):
    import mindspore as ms

    ms.set_context(mode=ms.GRAPH_MODE if request.param == "graph" else ms.PYNATIVE_MODE)
    yield request.param
    ms.set_context(mode=ms.PYNATIVE_MODE)


@pytest.fixture(params=["cpu", "checked"])
def backend(request):
    return request.param
