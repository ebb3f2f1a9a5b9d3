# shellcheck shell=bash
# Packs a bundle (see conda.sh) as a tarball and as a wheel. Sourced after conda.sh.

# write_tarball FOLDER VERSION OUTPUT-FOLDER
write_tarball() {
    local name
    name=cusynccheck-$2-linux-$(uname -m)
    tar --create --gzip --file "$3/$name.tar.gz" --sort=name --owner=0 --group=0 --numeric-owner --mode=a+rX,go-w \
        --directory "$1" --transform "s|^bundle|$name|" bundle
}

# write_wheel FOLDER VERSION OUTPUT-FOLDER
# It holds no Python. An installer puts scripts/ in PREFIX/bin and data/ in PREFIX, which restores the bundle's layout.
write_wheel() {
    local tree=$1/wheel
    local data=$tree/cusynccheck-$2.data information=$tree/cusynccheck-$2.dist-info
    rm -rf "$tree"
    mkdir -p "$data/data" "$information"
    cp -R "$1/bundle/bin" "$data/scripts"
    cp -R "$1/bundle/lib" "$1/bundle/share" "$data/data/"
    cat >"$information/METADATA" <<END
Metadata-Version: 2.1
Name: cusynccheck
Version: $2
Summary: Static checker for CUDA synchronization bugs
Classifier: Operating System :: POSIX :: Linux
Classifier: Topic :: Software Development :: Quality Assurance

Finds races, missing fences and barriers, and waits that may never end. It needs no GPU, no annotations and no working
build. The licences of the libraries and headers that it includes are installed in lib/cusynccheck/licenses.
END
    cat >"$information/WHEEL" <<END
Wheel-Version: 1.0
Generator: cusynccheck
Root-Is-Purelib: false
Tag: py3-none-manylinux_2_28_$(uname -m)
END
    quietly in_environment "$1" python -m wheel pack --dest-dir "$3" "$tree"
    rm -rf "$tree"
}

# write_archives FOLDER VERSION OUTPUT-FOLDER
write_archives() {
    rm -rf "$3"
    mkdir -p "$3"
    write_tarball "$@"
    write_wheel "$@"
    (cd "$3" && sha256sum -- *.tar.gz *.whl >SHA256SUMS)
}
