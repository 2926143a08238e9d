# What the steps share: their tools, the project's build, and a place to work.

SKIPPED=77
declare -A DEBIAN_PACKAGES=(
    [soak]=chromium
    [windows]="wine wine64 gcc-mingw-w64-x86-64-win32"
    [arm]="qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross"
)

skip() {
    echo "Skipped, because $1."
    exit $SKIPPED
}

need() {
    for tool; do
        command -v "$tool" >/dev/null || skip "$tool could not be installed"
    done
}

# Each step's packages go in by themselves, so that one that is missing costs only its own step.
install_debian_packages() {
    local updated=false packages
    for step; do
        read -ra packages <<<"${DEBIAN_PACKAGES[$step]-}"
        if [ ${#packages[@]} = 0 ] || dpkg -s "${packages[@]}" >/dev/null 2>&1; then
            continue
        fi
        $updated || { apt-get update -qq && updated=true; } || true
        DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
            "${packages[@]}" >/dev/null || echo "Could not install ${packages[*]}."
    done
}

# Build the core in place, which leaves its generated C in build/c, and put `.venv` on the path.
install_project() {
    if ! uv --version >/dev/null 2>&1; then
        python3 -m venv "$scratch/uv"
        "$scratch/uv/bin/pip" install --quiet uv
        PATH=$scratch/uv/bin:$PATH
    fi
    uv sync --quiet --all-groups --python "$(python_of $OLDEST_PYTHON)"
    PATH=$root/.venv/bin:$PATH
    python setup.py --quiet --version >/dev/null # generates the C if uv had no need to build
    python -m tests.promises.bits >"$scratch/bits"
    uv pip compile --quiet --universal --no-header --no-annotate pyproject.toml \
        --output-file "$scratch/requirements.txt"
}

# What to give uv as --python for a version. uv downloads one that is missing, unless micromamba can.
python_of() {
    if uv python find --system --no-project "$1" 2>/dev/null; then
        return
    elif command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --prefix "$scratch/python$1" -c conda-forge "python=$1" >&2
        echo "$scratch/python$1/bin/python"
    else
        echo "$1"
    fi
}

# Work as a user does: in a folder away from the checkout, where its packages cannot be imported.
leave_checkout() {
    mkdir "$scratch/$1"
    cd "$scratch/$1"
    cp -r "$root"/{tests,benchmarks,docs,README.md,LICENSE,pyproject.toml} .
}

# Compile the generated C with the flags of setup.py, into site/qsim_core.
build_core() {
    local here=$PWD
    (cd "$root" && python setup.py --quiet build_ext -b "$here/site" -t "$here/objects")
}

# Another platform's Python in python/, and in site/ qsim's Python layer and what it requires.
# The arguments are the platform's names for conda and for uv, then any further packages.
install_foreign_python() {
    need micromamba
    micromamba create --quiet --yes --prefix "$PWD/python" --platform "$1" -c conda-forge \
        "python=$OLDEST_PYTHON" || skip "Python for $1 could not be installed"
    uv pip install --quiet --target site --python-platform "$2" --python-version $OLDEST_PYTHON \
        --only-binary :all: --requirements "$scratch/requirements.txt" pytest "${@:3}"
    cp -r "$root/src/qsim" site
    mkdir site/qsim_core
}

# The given Python must print the digests that this machine's build does.
same_bits() {
    "$@" -m tests.promises.bits >bits
    diff --strip-trailing-cr "$scratch/bits" bits
    echo "The bits are the same."
}
