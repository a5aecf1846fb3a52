import os

import hypothesis
from support import ROOT

# The tests choose their own settings, and keep their libraries out of the user's cache.
for variable in ("MS_CUSTOM_OPS_BACKEND", "MS_CUSTOM_OPS_SOC"):
    os.environ.pop(variable, None)
os.environ.setdefault("MS_CUSTOM_OPS_CACHE", str(ROOT / "build/test-cache"))

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")
