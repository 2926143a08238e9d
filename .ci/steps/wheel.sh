# The wheel, built from the sdist on the newest Python: first by itself, then with the quick tests.
step_wheel() {
    local python
    python=$(python_of $NEWEST_PYTHON)
    leave_checkout wheel
    uv build --quiet --python "$python" --out-dir dist "$root"
    uv venv --quiet --python "$python"
    PATH=$PWD/.venv/bin:$PATH
    uv pip install --quiet dist/*.whl
    qsim example bank >bank.yaml
    qsim run bank.yaml
    uv pip install --quiet --group test
    same_bits python
    pytest
}
