from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from course.labcheck.probe import PYPLOT, probe
from course.labcheck.scheme import Scheme, Task
from tests.support.answers import staged


@pytest.fixture(scope="session")
def judge():
    """Run some code, then judge one value, after a round trip through its stored form."""

    def run(value, code, **names):
        task = Scheme.from_json(Scheme([Task("t", "T", [value])]).to_json()).tasks[0]
        namespace = {"np": np, "pd": pd, "plt": plt, **names}
        probe.attach()
        with (
            mock.patch.object(probe, "namespace", namespace),
            mock.patch.object(probe.recorder, "_drawings", []),
            mock.patch.dict(vars(plt), PYPLOT | {"show": lambda: plt.close("all")}),
        ):
            exec(code, namespace)
            verdicts = task.judge(probe.observe("t", task.questions()))
        plt.close("all")
        return verdicts

    return run


@pytest.fixture(scope="session")
def right():
    """The right numbers of the birthweight lab on its stand-in data, by name."""
    from course.grading.paper import prepare

    scheme = prepare(staged("birthweight", real=False), "birthweight").scheme
    values = [value for task in scheme.tasks for value in task.values]
    return {v.expression: v.right[0] for v in values if getattr(v, "size", 0) == 1}
