"""Build the Cython core. Everything else is declared in pyproject.toml."""

import os
from glob import glob

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SANITIZE = os.environ.get("QSIM_SANITIZE") == "1"
PORTABLE = os.environ.get("QSIM_PORTABLE") == "1"
BUILD = "build/" + ("sanitize" if SANITIZE else "portable" if PORTABLE else "release")

compile_args = [
    "-O3",
    "-g0",
    "-ffp-contract=off",  # no fused multiply-add: a seed gives the same bits on every CPU
    "-fno-math-errno",  # lets sqrt vectorise; changes no result
    "-fno-trapping-math",  # lets selects vectorise; changes no result
    "-fno-wrapv",  # Python's own flag keeps loops with int indices from vectorising
    "-fno-inline-functions",  # `cdef inline` alone decides what joins the hot path
]
link_args = []
if SANITIZE:
    link_args = ["-fsanitize=address,undefined"]
    compile_args += [*link_args, "-O1", "-g", "-fno-sanitize-recover=all"]


class IncrementalBuild(build_ext):
    """Compile in parallel, and keep an editable build's modules so only changed ones recompile."""

    def run(self):
        self.parallel = True
        if self.editable_mode:
            self.build_lib = f"{BUILD}/lib"
        super().run()


extension = Extension(
    "*",
    ["qsim_core/*.pyx"],
    include_dirs=["qsim_core"],
    define_macros=[("QSIM_PORTABLE", "1")] if PORTABLE else [],
    depends=["setup.py", *glob("qsim_core/*.h")],
    extra_compile_args=[] if os.name == "nt" else compile_args,
    extra_link_args=link_args,
)
directives = {
    "auto_pickle": False,
    "autotestdict": False,
    "cdivision": True,
}
setup(
    ext_modules=cythonize(extension, build_dir="build/c", compiler_directives=directives),
    cmdclass={"build_ext": IncrementalBuild},
    options={"build": {"build_base": BUILD}},
)
