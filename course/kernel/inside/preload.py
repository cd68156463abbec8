"""Builds a kernel, and pays in the warm parent for all that is slow only the first time."""

import importlib
import importlib.util
import pkgutil
import sys
from pathlib import Path

from course.kernel import confinement
from course.kernel.inside.server import Server

# Cells that use what the labs use. Running them does the imports that libraries put off, loads
# the fonts and fills the caches.
REHEARSAL = """
import io
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import scipy.stats
import seaborn
import sklearn.linear_model
import sklearn.metrics
import statsmodels.formula.api as smf
text = "x,y,z,w\\n" + "".join(f"{n},{n * 7 % 11 + 0.5},{n % 3 % 2},a{n % 2}\\n" for n in range(30))
df = pd.read_csv(io.StringIO(text))
display(df.head(), df.describe(), df["x"], df.groupby("z")["y"].mean(), df[["x", "y"]].corr())
np.percentile(np.random.default_rng(0).choice(df["y"], 9), [5, 95]), np.polyfit(df.x, df.y, 1)

%time display(smf.ols("y ~ x + C(z)", df).fit().params, smf.logit("z ~ x", df).fit().params)

fig, ax = plt.subplots()
ax.scatter(df.x, df.y, label="points")
ax.plot(df.x, df.y, label="line")
ax.hist(df.y)
ax.set(xlabel="x", ylabel="y", title="title")
ax.legend();

df["missing"]
"""


def load_server(rehearse: bool) -> Server:
    server = Server()
    _import_labcheck()
    if rehearse:
        server.rehearse(REHEARSAL.split("\n\n"))
    confinement.prepare()
    return server


def _import_labcheck() -> None:
    """Under the name that students know it by."""
    folder = Path(__file__).parents[2] / "labcheck"
    spec = importlib.util.spec_from_file_location("labcheck", folder / "__init__.py")
    assert spec and spec.loader
    sys.modules["labcheck"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["labcheck"])
    for module in pkgutil.walk_packages([str(folder)], "labcheck."):
        importlib.import_module(module.name)
