# shellcheck shell=bash
# Builds the checker with conda-forge's compiler and libraries, which takes no root and nothing of the system's. The
# result is a *bundle*: a folder with bin/, lib/ and share/ that runs from anywhere, on any Linux with glibc 2.28.
# Sourced after packages.sh.

# GCC 12 and libclang 22 are what Debian 12 has, so that a bundle reads code as the ordinary build does.
conda_platform=linux-$(uname -m)
conda_platform=${conda_platform/x86_64/64}
conda_libclang=22
conda_packages=(
    "gcc_impl_$conda_platform=12" "libstdcxx-devel_$conda_platform=12" "sysroot_$conda_platform=2.28"
    "libclang=$conda_libclang" "clang-$conda_libclang" libz3=4.15 libsqlite libiconv jansson xxhash
    cmake ninja pkg-config patchelf 'python>=3.11' wheel
)

# Prints the program to use. An activated conda is a shell function, which a script knows only by these variables.
find_conda() {
    local program programs=(micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" "${CONDA:+$CONDA/bin/conda}")
    [[ ${CUSYNCCHECK_CONDA:-} != none ]] || return 1
    for program in ${CUSYNCCHECK_CONDA:+"$CUSYNCCHECK_CONDA"} "${programs[@]}"; do
        command -v "$program" && return
    done
    return 1
}

has_conda() {
    find_conda >/dev/null
}

# conda_create PREFIX ARGUMENT...
# The pin picks the builds of SQLite and libxml2 that do without ICU, which would add 15 MiB to each package.
conda_create() {
    CONDA_PINNED_PACKAGES='icu <0.0a0' MAMBA_PINNED_PACKAGES='icu <0.0a0' quietly \
        "$(find_conda)" create --yes --quiet --override-channels --channel conda-forge --prefix "$@" </dev/null
}

# create_environment FOLDER: starts the folder afresh, unless it has a whole environment of today's packages.
create_environment() {
    [[ ! -f $1/packages || $(<"$1/packages") != "${conda_packages[*]}" ]] || return 0
    say "getting a compiler and the libraries from conda-forge, to build with them in $1"
    rm -rf "$1"
    mkdir -p "$1"
    conda_create "$1/environment" "${conda_packages[@]}"
    # Only clangdev has libclang's headers, and what it depends on would double the environment's size.
    conda_create "$1/clangdev" --no-deps "clangdev=$conda_libclang"
    cp -RL "$1/clangdev/include/clang-c" "$1/environment/include/"
    rm -rf "$1/clangdev"
    echo "${conda_packages[*]}" >"$1/packages"
}

# in_environment FOLDER COMMAND...: without the caller's variables, since CFLAGS, LD_LIBRARY_PATH and the like would
# bring in the libraries of another environment.
in_environment() {
    env -i PATH="$1/environment/bin:/usr/bin:/bin" TMPDIR="${TMPDIR:-/tmp}" "${@:2}"
}

# build_bundle SOURCE FOLDER: brings FOLDER/bundle up to date. Both paths are absolute.
build_bundle() {
    local environment=$2/environment
    create_environment "$2"
    if ! is_configured "$2/cmake"; then
        quietly in_environment "$2" cmake -S "$1" -B "$2/cmake" -G Ninja -DCUSYNCCHECK_BUNDLED=ON \
            -DCMAKE_C_COMPILER="$(uname -m)-conda-linux-gnu-gcc" -DCMAKE_PREFIX_PATH="$environment" \
            -DLLVM_ROOT="$environment"
    fi
    quietly in_environment "$2" cmake --build "$2/cmake" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
    [[ $2/bundle/bin/cusynccheck -nt $2/cmake/cusynccheck ]] ||
        quietly in_environment "$2" python "$1/analyzer/packaging/bundle.py" "$environment" "$2/cmake" "$2/bundle"
}
