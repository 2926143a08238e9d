"""A fast queueing and factory simulator."""

# The public names are imported on first use, so that the command `qsim` can take charge of Ctrl-C
# before the slow imports begin.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from qsim._public import *  # noqa: F403
else:

    def __getattr__(name):
        __dir__()
        if name not in globals():
            raise AttributeError(f"module 'qsim' has no attribute {name!r}")
        return globals()[name]

    def __dir__():
        from importlib import import_module

        public = import_module("qsim._public")
        globals().update({name: getattr(public, name) for name in ("__all__", *public.__all__)})
        return list(globals())


del TYPE_CHECKING
