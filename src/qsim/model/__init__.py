"""What users write: nodes, distributions, routes and timetables, and their checks."""

from qsim.model.distributions import (Const, Distribution, Empirical, Erlang, Exp, Gamma, Hyperexp, Lognormal, Normal, Poisson, Tri, Uniform, Weibull,)
from qsim.model.errors import ModelError, did_you_mean
from qsim.model.model import Model
from qsim.model.nodes import (Agv, Burst, Combine, Conveyor, Delay, Gate, Join, Junction, Node, Release, Resource, Seize, Separate, Server, Sink, Source, Split,)

__all__ = ['Agv', 'Burst', 'Combine', 'Const', 'Conveyor', 'Delay', 'Distribution', 'Empirical', 'Erlang', 'Exp', 'Gamma', 'Gate', 'Hyperexp', 'Join', 'Junction', 'Lognormal', 'Model', 'ModelError', 'Node', 'Normal', 'Poisson', 'Release', 'Resource', 'Seize', 'Separate', 'Server', 'Sink', 'Source', 'Split', 'Tri', 'Uniform', 'Weibull', 'did_you_mean']
