"""`bundle.py ENVIRONMENT BUILD BUNDLE` turns a build in a conda environment into a folder that runs from anywhere.

    bin/cusynccheck
    lib/cusynccheck/                  every library that it needs, but for glibc
    lib/cusynccheck/clang/            clang's own headers
    lib/cusynccheck/sysroot/          the headers of glibc, Linux and libstdc++ (see frontend/sources/search_path.c)
    lib/cusynccheck/licenses/         what each of those is, and its licence
    share/                            the manual page and the bash completion
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def only_match(folder: Path, pattern: str) -> Path:
    matches = {match.resolve() for match in folder.glob(pattern)}
    if len(matches) != 1:
        sys.exit(f"expected one {pattern} in {folder}, and found {len(matches)}")
    return matches.pop()


def copy_libraries(environment: Path, executable: Path, destination: Path) -> set[Path]:
    """Copies each under the name by which it is loaded, and returns the originals."""
    loaded_on_demand = [environment / "lib/libclang.so", environment / "lib/libz3.so"]
    needed = map(Path, re.findall(r"=> (.+) \(0x", run("ldd", executable, *loaded_on_demand)))
    libraries = {path.resolve() for path in (*loaded_on_demand, *needed)}
    libraries = {path for path in libraries if path.is_relative_to(environment)}
    for library in libraries:
        soname = run("patchelf", "--print-soname", library).strip()
        run(only_match(environment, "bin/*-linux-gnu-strip"), "--strip-unneeded", "-o", destination / soname, library)
    return libraries


def copy_headers(environment: Path, destination: Path) -> set[Path]:
    """Returns the originals."""
    clang = only_match(environment, "lib/clang/*/include")
    cxx = only_match(environment, "lib/gcc/*/*/include/c++")
    folders = {
        clang: destination / "clang" / clang.parent.name / "include",
        only_match(environment, "*/sysroot/usr/include"): destination / "sysroot/usr/include",
        cxx: destination / "sysroot/usr/include/c++",
        # GCC searches these two as well. Merged into the first, they need no flags of their own.
        only_match(cxx, "*-linux-gnu"): destination / "sysroot/usr/include/c++",
        cxx / "backward": destination / "sysroot/usr/include/c++",
    }
    # omp.h is a link into a package that is not installed.
    left_out = shutil.ignore_patterns("*-linux-gnu", "omp.h")
    for source, target in folders.items():
        shutil.copytree(source, target, dirs_exist_ok=True, ignore=left_out)
    return {path for source in folders for path in source.rglob("*")}


def licence_files(environment: Path, package: dict[str, Any]) -> list[Path]:
    unpacked = Path(package["link"]["source"])
    if not unpacked.is_dir():
        sys.exit(f"conda's cache no longer has {unpacked}; remove {environment.parent} and try again")
    files = [path for path in (unpacked / "info/licenses").rglob("*") if path.is_file()]
    return files + [environment / name for name in package["files"] if "share/licenses/" in name]


def copy_licences(environment: Path, originals: set[Path], destination: Path) -> None:
    """Of each conda package that one of the files came from."""
    records = [json.loads(path.read_text()) for path in sorted(environment.glob("conda-meta/*.json"))]
    packages = {record["name"]: record for record in records}
    # GCC's packages do not carry the text of the GPL, and only some of them that of the exception.
    gcc_licences = [path for name, package in packages.items() if name.startswith(("binutils_impl", "gcc_impl"))
                    for path in licence_files(environment, package)
                    if path.name in ("COPYING3", "RUNTIME.LIBRARY.EXCEPTION")]
    index = ["Files of these conda-forge packages are included. The recipe of each build names its source code.\n"]
    for name, package in packages.items():
        if originals.isdisjoint(environment / file for file in package["files"]):
            continue
        files = gcc_licences if "GCC-exception" in package["license"] else licence_files(environment, package)
        # SQLite is in the public domain, with a blessing in place of a licence.
        if not files and package["license"] != "blessing":
            sys.exit(f"the package {name} has no licence file")
        for file in files:
            (destination / name).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, destination / name / file.name)
        index.append(f"{name} {package['version']} {package['build']}: {package['license']}")
    (destination / "README").write_text("\n".join(index) + "\n")


def main(environment: Path, build: Path, bundle: Path) -> None:
    # Each part is moved into place when it is whole, and the executable last, so an interrupted run can be repeated.
    with tempfile.TemporaryDirectory(dir=bundle.parent) as scratch:
        staged = Path(scratch)
        run("cmake", "--install", build, "--prefix", staged, "--strip")
        executable, runtime = Path("bin/cusynccheck"), Path("lib/cusynccheck")
        for part in (executable, runtime):
            (bundle / part).parent.mkdir(parents=True, exist_ok=True)
        if not (bundle / runtime).is_dir():
            (staged / runtime).mkdir(parents=True)
            originals = copy_libraries(environment, staged / executable, staged / runtime)
            originals |= copy_headers(environment, staged / runtime)
            copy_licences(environment, originals, staged / runtime / "licenses")
            (staged / runtime).rename(bundle / runtime)
        shutil.copytree(staged / "share", bundle / "share", dirs_exist_ok=True)
        # An RPATH, unlike a RUNPATH, comes before LD_LIBRARY_PATH, where a cluster's modules put an older libstdc++.
        run("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/../{runtime}", staged / executable)
        (staged / executable).replace(bundle / executable)


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
