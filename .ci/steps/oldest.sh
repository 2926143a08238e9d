# The lowest declared version of everything that builds and runs qsim, with the quick tests.
# pip installs the last commit from a git URL, and without vector kernels, which must change no bit.
step_oldest() {
    leave_checkout oldest
    uv venv --quiet --seed --python "$(command -v python)"
    PATH=$PWD/.venv/bin:$PATH
    uv pip compile --resolution lowest-direct --only-binary :all: --no-deps --no-annotate \
        --no-header pyproject.toml --all-extras --group build | tee lowest.txt
    uv pip install --quiet --constraints lowest.txt --requirements pyproject.toml --all-extras \
        --group build --group test
    QSIM_PORTABLE=1 pip install --quiet --no-compile --no-deps --no-build-isolation "git+file://$root"
    if grep -l avx2 .venv/lib/*/site-packages/qsim_core/*.so; then
        echo "The portable build has vector kernels."
        return 1
    fi
    same_bits python
    pytest
}
