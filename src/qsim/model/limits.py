"""The largest input that is accepted. docs/limits.md explains each figure."""

from qsim.expr.arithmetic import MAX_FORMULA_LENGTH as MAX_FORMULA_LENGTH
from qsim.expr.arithmetic import MAX_NESTING as MAX_NESTING

MAX_FILE_BYTES = {"JSON": 64 * 2**20, "TOML": 16 * 2**20, "YAML": 4 * 2**20, "QNP": 16 * 2**20}
MAX_ENTRIES = 10_000_000
MAX_ALIASED_ENTRIES = 1_000_000

MAX_NODES = 250_000
MAX_UNITS = 1_000_000
MAX_UNITS_IN_ALL = 10_000_000
MAX_KINDS_AT_NODES = 250_000
MAX_STOPS = 2000
MAX_JOBS = 10**9
MAX_REPLICATIONS = 10**9
MAX_COUNT = 2**63 - 1
MAX_MAGNITUDE = 1e100

MAX_MISTAKES = 50
