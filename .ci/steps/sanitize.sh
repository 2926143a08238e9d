# The core's tests under AddressSanitizer and UndefinedBehaviorSanitizer.
step_sanitize() {
    leave_checkout sanitize
    QSIM_SANITIZE=1 build_core
    # libstdc++ is preloaded because the sanitizer must wrap its exceptions before SciPy throws one.
    export LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so.6)"
    export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1
    export PYTHONMALLOC=malloc PYTHONPATH=$PWD/site
    python -c "import qsim_core.engine as core; assert core.__file__.startswith('$PWD'), core"
    # --capture=sys lets a sanitizer's report through.
    pytest -n auto --capture=sys tests/{blocks,core,engine,lowering,oracle,properties,safety}
}
