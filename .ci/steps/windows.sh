# Windows CPython under Wine. MinGW compiles the core, by the branch of compiler.h that MSVC takes.
MINGW=x86_64-w64-mingw32-gcc

step_windows() {
    need wine $MINGW
    leave_checkout windows
    install_foreign_python win-64 x86_64-pc-windows-msvc hypothesis openpyxl tzdata
    for source in "$root"/qsim_core/*.pyx; do
        module=qsim_core/$(basename "$source" .pyx)
        $MINGW -shared -O0 -DMS_WIN64 -Ipython/include -I"$root/qsim_core" \
            -include "$root/.ci/windows/not_gnu.h" "$root/build/c/$module.c" \
            "python/python${OLDEST_PYTHON/./}.dll" -o "site/$module.pyd"
    done
    $MINGW -shared "$root/.ci/windows/process_prng.c" -lbcrypt -o python/bcryptprimitives.dll

    export WINEPREFIX=$PWD/wine WINEDEBUG=-all PYTHONPATH=Z:$PWD/site
    # No offer to download Mono or Gecko, Microsoft's own C library, and no debugger after a crash.
    export WINEDLLOVERRIDES='mscoree,mshtml=;ucrtbase=n,b;winedbg.exe=d'
    in_wine winecfg -v win10
    same_bits in_wine python/python.exe
    in_wine python/python.exe -m pytest -rs tests/{core,formats,cli} tests/promises/test_release_1.py
}

# Python starts under Wine only if all three of its streams are pipes.
in_wine() {
    { : | timeout 900 wine "$@" 2>&1 >&3 | cat >&2; } 3>&1 | cat
}
