"""The one run of a check that --dump saves, or that --plot draws."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ms_custom_ops._spec import Case, Spec
from ms_custom_ops._tools.verify.outcome import Outcome
from ms_custom_ops._tools.verify.picture import write_picture
from ms_custom_ops._tools.verify.repeating import case_text
from ms_custom_ops._tools.verify.trial import Trial


@dataclass(frozen=True)
class Exhibit:
    """Of one row of a verdict. Without a fault, both cases are the largest that it was given."""

    spec: Spec
    dtype: str
    trial: Trial
    smallest: Case
    widest: Case
    values: str
    backend: str
    has_failed: bool

    def dump(self, file: Path) -> str:
        """Returns a note for the report, as `plot` does."""
        outcome = self._outcome(self.smallest)
        outcome.save(file)
        lack = "" if outcome.results else " It has no results, because of the finding."
        return f"{file} has the arrays of {self._title(self.smallest)}.{lack}"

    def plot(self, file: Path) -> str:
        write_picture(file, self._outcome(self.widest), self._title(self.widest))
        return f"{file} shows the errors of {self._title(self.widest)}."

    def _outcome(self, case: Case) -> Outcome:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)  # which the verdict has
            return self.trial.outcome(case, self.values, self.backend)

    def _title(self, case: Case) -> str:
        return f"{self.spec.name} in {self.dtype} on {self.backend}, {case_text(self.spec, case, self.values)}"


def most_telling(exhibits: Sequence[Exhibit]) -> Exhibit:
    return next((each for each in exhibits if each.has_failed), exhibits[0])
