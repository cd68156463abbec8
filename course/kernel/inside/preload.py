"""What a kernel has loaded before its first cell."""

import importlib
import importlib.util
import pkgutil
import sys
from pathlib import Path
from types import ModuleType

# Cells that use what the labs use. Running them does the imports that libraries put off, loads
# the fonts and fills the caches.
REHEARSAL = (
    """
import io
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import scipy.stats
import statsmodels.formula.api as smf
text = "x,y,z\\n" + "".join(f"{n},{n * 7 % 11 + 0.5},{n % 3 % 2}\\n" for n in range(30))
df = pd.read_csv(io.StringIO(text))
display(df.head(), df.describe(), df.groupby("z")["y"].mean(), df.corr(), pd.crosstab(df.x, df.z))
np.percentile(np.random.default_rng(0).choice(df["y"], 9), [5, 95]), np.polyfit(df.x, df.y, 1)
""",
    'smf.ols("y ~ x + C(z)", df).fit(cov_type="HC1").params, smf.logit("z ~ x", df).fit().params',
    """
fig, ax = plt.subplots()
ax.scatter(df.x, df.y, label="points")
ax.plot(df.x, df.y, label="line")
ax.hist(df.y)
ax.set(xlabel="x", ylabel="y", title="title")
ax.legend();
""",
    "import seaborn, sklearn.linear_model, sklearn.metrics",
    '%time df["missing"]',
)


def import_labcheck() -> dict[str, ModuleType]:
    """All its modules, under the names that students know them by."""
    folder = Path(__file__).parents[2] / "labcheck"
    spec = importlib.util.spec_from_file_location("labcheck", folder / "__init__.py")
    assert spec and spec.loader
    sys.modules["labcheck"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["labcheck"])
    names = [module.name for module in pkgutil.walk_packages([str(folder)], "labcheck.")]
    return {name: importlib.import_module(name) for name in ["labcheck", *names]}
