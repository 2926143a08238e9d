"""Each kind of study and its result, over the folders `running`, `analysis` and `storage`."""

import sys

from qsim.study.analysis import estimates, series
from qsim.study.storage import record, rows

# The names by which the pickles of the first release know these modules and classes.
_MOVED = {"estimates": estimates, "series": series, "record": record, "stack": rows}
for name, module in _MOVED.items():
    sys.modules[f"{__name__}.{name}"] = module
vars(rows)["Stack"], vars(estimates)["Slabs"] = rows.ChunkedRows, estimates.LazySummary
