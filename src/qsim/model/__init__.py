"""What users write: nodes, distributions, routes and timetables, and their checks."""

import sys

from qsim.model.distributions import (
    Const,
    Distribution,
    Empirical,
    Erlang,
    Exp,
    Gamma,
    Hyperexp,
    Lognormal,
    Normal,
    Poisson,
    Tri,
    Uniform,
    Weibull,
)
from qsim.model.errors import ModelError, did_you_mean
from qsim.model.fields import frozen, numbers
from qsim.model.model import Model
from qsim.model.nodes.base import Node
from qsim.model.nodes.flow import (
    Combine,
    Delay,
    Gate,
    Join,
    Junction,
    Release,
    Seize,
    Separate,
    Sink,
    Split,
)
from qsim.model.nodes.server import Resource, Server
from qsim.model.nodes.sources import Burst, Source
from qsim.model.nodes.transport import Agv, Conveyor

# Pickles of the first release name these modules by where they were then.
sys.modules.update({f"{__name__}.frozen": frozen, f"{__name__}.numbers": numbers})
