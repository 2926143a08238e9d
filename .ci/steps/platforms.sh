# Every required package has a wheel on each platform, so that installing compiles only qsim.
PLATFORMS=(
    x86_64-pc-windows-msvc
    {aarch64,x86_64}-apple-darwin
    {aarch64,x86_64}-manylinux_2_28
    x86_64-unknown-linux-musl
)

step_platforms() {
    local resolve pins=$scratch/pins.txt
    export MACOSX_DEPLOYMENT_TARGET=14.0
    for platform in "${PLATFORMS[@]}"; do
        for version in $OLDEST_PYTHON $NEWEST_PYTHON; do
            echo "$platform, Python $version"
            resolve=(uv pip compile --quiet --python-platform "$platform" --python-version "$version")
            # First the versions that pip would take. Asked for wheels at once, uv finds older ones.
            rm -f "$pins"
            "${resolve[@]}" pyproject.toml --output-file "$pins"
            "${resolve[@]}" --only-binary :all: "$pins"
        done
    done
}
