#!/usr/bin/env bash
# The steps of the GitHub Action: `gate.sh plan`, `install` and `check`. action.yml lists the variables that each takes.
set -euo pipefail
shopt -s inherit_errexit

source_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
# shellcheck source=analyzer/packaging/packages.sh
source "$source_root/analyzer/packaging/packages.sh"
# shellcheck source=analyzer/packaging/conda.sh
source "$source_root/analyzer/packaging/conda.sh"

# The same in every job, as it must be: cached results name the checker's headers by their paths.
folder=$RUNNER_TEMP/cusynccheck
checker=$folder/checker
PACKAGE=${PACKAGE:-} ARGUMENTS=${ARGUMENTS:-}

fail() {
    say "$@"
    exit 2
}

digest() {
    sha256sum | cut -c 1-16
}

# An action is delivered without its .git, so its sources are told by their content.
describe_checker() {
    if [[ -f $PACKAGE ]]; then
        cat "$PACKAGE"
    elif [[ $PACKAGE ]]; then
        echo "$PACKAGE"
    else
        (cd "$source_root" && find CMakeLists.txt analyzer reports rules -type f -print0 | LC_ALL=C sort -z |
            xargs -0 sha256sum)
    fi
}

step_plan() {
    local key
    key=$(uname -m)-$(describe_checker | digest)
    cat >>"$GITHUB_OUTPUT" <<END
checker=$checker
checker-key=cusynccheck-$key
results=$folder/cache/cusynccheck/results
results-key=cusynccheck-results-$key-$(digest <<<"$GITHUB_JOB $ARGUMENTS")
END
}

unpack_package() {
    local tarball=$PACKAGE
    if [[ $PACKAGE == *://* ]]; then
        tarball=$folder/package.tar.gz
        curl --fail --silent --show-error --location --retry 3 --output "$tarball" "$PACKAGE" ||
            fail "cannot download the package"
    fi
    mkdir "$checker"
    if ! tar --extract --file "$tarball" --directory "$checker" --strip-components 1 ||
        [[ ! -x $checker/bin/cusynccheck ]]; then
        fail "$PACKAGE is not a tarball from ./dev package"
    fi
}

step_install() {
    rm -rf "$checker"
    mkdir -p "$folder"
    if [[ $PACKAGE ]]; then
        unpack_package
    else
        has_conda || fail "this runner has no conda, mamba or micromamba to build with; set one up, or give 'package'"
        build_bundle "$source_root" "$folder/build"
        mv "$folder/build/bundle" "$checker"
        rm -rf "$folder/build"
    fi
}

is_shallow() {
    [[ $(git rev-parse --is-shallow-repository) == true ]]
}

# Prints the commit's hash, having fetched it if need be. A depth would make a whole clone shallow.
fetch_commit() {
    local depth=()
    git rev-parse --quiet --verify --end-of-options "$1^{commit}" && return
    ! is_shallow || depth=(--depth 1)
    git fetch --quiet --no-tags "${depth[@]}" -- origin "${1#origin/}" || return
    git rev-parse --verify "FETCH_HEAD^{commit}"
}

# Where HEAD left the revision's history. Against its tip, what has been fixed there since would look new.
fork_point() {
    local revision
    revision=$(fetch_commit "$1") || return
    ! is_shallow || git fetch --quiet --no-tags --unshallow origin "$revision" "$(git rev-parse HEAD)" || return
    git merge-base "$revision" HEAD
}

# Prints nothing where every finding is to count.
choose_base() {
    if [[ ${BASE:-} ]]; then
        [[ $BASE == none ]] || fetch_commit "$BASE"
    elif [[ $GITHUB_EVENT_NAME == pull_request && $(git rev-parse HEAD) == "$GITHUB_SHA" ]]; then
        # GitHub's trial merge, whose first parent is the target branch. In a shallow clone HEAD^1 does not find it.
        fetch_commit "$(git cat-file commit HEAD | sed -n '2s/^parent //p')"
    elif [[ $GITHUB_EVENT_NAME == pull_request* ]]; then
        fork_point "$EVENT_BASE"
    elif [[ ${EVENT_BASE:-} =~ ^0+$ ]]; then
        # The first push of a branch. The default branch has nothing before it.
        [[ $GITHUB_REF == "refs/heads/$DEFAULT_BRANCH" ]] || fork_point "origin/$DEFAULT_BRANCH"
    elif [[ ${EVENT_BASE:-} ]]; then
        fetch_commit "$EVENT_BASE"
    fi
}

step_check() {
    local base arguments
    # In a container job the checkout belongs to another user, and git would refuse to read it.
    local count=${GIT_CONFIG_COUNT:-0}
    export "GIT_CONFIG_KEY_$count=safe.directory" "GIT_CONFIG_VALUE_$count=$PWD" GIT_CONFIG_COUNT=$((count + 1))
    base=$(choose_base) ||
        fail "cannot get the revision to compare with; check out with 'fetch-depth: 0', or give 'base'"
    # xargs splits words and removes quotes as a shell does, and expands nothing.
    xargs -r printf '%s\0' <<<"$ARGUMENTS" >"$folder/arguments" || fail "'arguments' has an unmatched quote"
    mapfile -d '' arguments <"$folder/arguments"
    echo "$checker/bin" >>"$GITHUB_PATH"
    # The github format also appends to $GITHUB_STEP_SUMMARY.
    XDG_CACHE_HOME=$folder/cache exec "$checker/bin/cusynccheck" check --format github ${base:+--base "$base"} \
        "${arguments[@]}"
}

"step_$1"
