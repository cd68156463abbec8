"""What passes from the probe to the judge: plain JSON, never objects."""

from typing import Any

Observation = dict[str, Any]
"""Its "found" says what sort of thing was there. The other fields depend on that."""

Panel = dict[str, Any]
"""One set of axes: its series, histograms, bins, violins and labels."""
