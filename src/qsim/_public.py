"""The public names, which the package `qsim` offers as its own."""

from qsim.data.discovery import discover
from qsim.data.fitting import fit
from qsim.data.validation import validate
from qsim.formats import load
from qsim.model import (
    Agv,
    Burst,
    Combine,
    Const,
    Conveyor,
    Delay,
    Empirical,
    Erlang,
    Exp,
    Gamma,
    Gate,
    Hyperexp,
    Join,
    Junction,
    Lognormal,
    Model,
    ModelError,
    Normal,
    Poisson,
    Release,
    Resource,
    Seize,
    Separate,
    Server,
    Sink,
    Source,
    Split,
    Tri,
    Uniform,
    Weibull,
)
from qsim.model.distributions import (
    Beta,
    Binomial,
    Gauss,
    Geometric,
    Integer,
    Loglogistic,
    Pareto,
    Pert,
)
from qsim.model.fields.expressions import Call
from qsim.model.nodes.controller import Controller
from qsim.model.nodes.flow import Buffer
from qsim.study.analysis.estimates import Estimate, estimate
from qsim.study.comparison import Comparison, compare
from qsim.study.errors import StudyError, StudyWarning
from qsim.study.optimizing import optimize
from qsim.study.replication import replicate, run
from qsim.study.result import Result
from qsim.study.sensitivity import sensitivity
from qsim.study.solution import solve
from qsim.study.stepping import Simulation
from qsim.study.study import Study, load_study
from qsim.study.sweeps import Sweep, sweep
from qsim.study.warmup import suggest_warmup
from qsim.version import __version__

__all__ = [
    "Agv",
    "Beta",
    "Binomial",
    "Buffer",
    "Burst",
    "Call",
    "Combine",
    "Comparison",
    "Const",
    "Controller",
    "Conveyor",
    "Delay",
    "Empirical",
    "Erlang",
    "Estimate",
    "Exp",
    "Gamma",
    "Gate",
    "Gauss",
    "Geometric",
    "Hyperexp",
    "Integer",
    "Join",
    "Junction",
    "Loglogistic",
    "Lognormal",
    "Model",
    "ModelError",
    "Normal",
    "Pareto",
    "Pert",
    "Poisson",
    "Release",
    "Resource",
    "Result",
    "Seize",
    "Separate",
    "Server",
    "Simulation",
    "Sink",
    "Source",
    "Split",
    "Study",
    "StudyError",
    "StudyWarning",
    "Sweep",
    "Tri",
    "Uniform",
    "Weibull",
    "__version__",
    "compare",
    "discover",
    "estimate",
    "fit",
    "load",
    "load_study",
    "optimize",
    "replicate",
    "run",
    "sensitivity",
    "solve",
    "suggest_warmup",
    "sweep",
    "validate",
]
