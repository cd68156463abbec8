import pytest

from tests.support.kernels import new_session


@pytest.fixture
def files(tmp_path):
    data = tmp_path / "Birth weights.csv"
    data.write_text("x,y\n1,2\n3,5\n4,9\n")
    return {data.name: data}


@pytest.fixture
def session(files):
    with new_session(files) as session:
        session.run("import os, sys, numpy as np, pandas as pd, matplotlib.pyplot as plt")
        yield session
