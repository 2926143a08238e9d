# 64-bit ARM Linux under qemu, with the release flags: here a compiler would fuse multiply and add.
step_arm() {
    need qemu-aarch64 aarch64-linux-gnu-gcc
    leave_checkout arm
    install_foreign_python linux-aarch64 aarch64-manylinux_2_28
    CC="aarch64-linux-gnu-gcc -I$PWD/python/include/python$OLDEST_PYTHON" CFLAGS=-DNDEBUG \
        LDSHARED="aarch64-linux-gnu-gcc -shared" SETUPTOOLS_EXT_SUFFIX=.so build_core
    python -m compileall -q python/lib/python$OLDEST_PYTHON site/{numpy,qsim} >/dev/null || true
    same_bits env -u OPENBLAS_CORETYPE PYTHONPATH=site \
        qemu-aarch64 -cpu cortex-a72 -L /usr/aarch64-linux-gnu python/bin/python$OLDEST_PYTHON
}
