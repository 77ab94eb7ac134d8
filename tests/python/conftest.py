import os
from pathlib import Path

import pytest

import transect as ts


@pytest.fixture(scope="session")
def shared():
    """The folder of known cases and real data."""
    default = Path(__file__).resolve().parents[3] / "shared"
    folder = Path(os.environ.get("TRANSECT_SHARED_DIR", default))
    if not folder.is_dir():
        (pytest.fail if "CI" in os.environ else pytest.skip)(f"needs the data in {folder}")
    return folder


@pytest.fixture
def cuda():
    support = ts.cuda_support()
    if not support.devices:
        pytest.skip(f"needs a GPU: {support.reason}")
    return ts.Context("cuda")


@pytest.fixture
def make_twin():
    """Makes contexts whose GPU is the host twin."""
    module = pytest.importorskip("transect_twin", reason="the host twin is built with the tests")

    def make(**options):
        context = ts.Context(**options)
        module.adopt(context, options.get("device_memory", 0))
        return context

    return make


@pytest.fixture
def twin(make_twin):
    return make_twin()


@pytest.fixture(params=["twin", "cuda"])
def gpu(request):
    return request.getfixturevalue(request.param)
