# The machine's own compiler, for scripts/lib/cross/install-bullet.
set(CMAKE_CXX_FLAGS_INIT -ffp-contract=off)
