# shellcheck shell=bash
# Sourced by `run` and `test`: installs what is missing and builds. It prints to stderr only.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build=$root/build/release

build_packages=(
    g++ cmake ninja-build pkg-config
    libhwy-dev libtbb-dev libfmt-dev libcli11-dev nlohmann-json3-dev
    libtiff-dev libgdal-dev libpng-dev libdeflate-dev libjpeg-dev libwebp-dev libopenexr-dev libstb-dev fonts-lato
    libtinygltf-dev libmeshoptimizer-dev libcpp-httplib-dev libutf8proc-dev
    libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev
)

say() { printf '%s\n' "$*" >&2; }

have() { command -v "$1" >/dev/null; }

# Node bundles the studio's pages. One from nvm or NodeSource will do, and Debian's would clash with the latter.
if ! have node || ! have npm; then build_packages+=(nodejs npm); fi

# Installs those of the named Debian packages that are missing.
install_packages() {
    if ! have dpkg-query || ! have apt-get; then
        [[ -f $build/build.ninja ]] || say "There is no apt here. Thalweg needs your system's equivalents of: $*"
        return
    fi
    local installed package missing=() as_root=()
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for package; do
        [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    say "Installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    # One unreachable source fails the update, though the packages may come from another.
    "${apt[@]}" update </dev/null >&2 || true
    if ! "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" </dev/null >&2; then
        say "That failed. As root, run: apt-get install ${missing[*]}"
        exit 1
    fi
}

# Configures the release build with the given CMake arguments.
configure() {
    local output
    if ! output=$(cmake -S "$root" --preset release "$@" 2>&1); then
        say "$output"
        say "Thalweg needs these Debian packages, or their equivalents: ${build_packages[*]}"
        exit 1
    fi
}

# Whether the build folder was configured for this checkout, and not before it was moved or copied.
is_configured() {
    [[ -f $build/build.ninja ]] && grep -qxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$build/CMakeCache.txt"
}

# Builds the targets. It prints nothing if they are up to date.
build_targets() {
    # One job a core: Ninja's default of two more only adds to the memory needed.
    ninja -C "$build" -j "$(getconf _NPROCESSORS_ONLN)" "$@" 2>&1 |
        awk '!/^ninja: (Entering directory|no work to do)|Re-checking globbed directories/ { print; fflush() }' >&2
}

# Runs a command while no other script builds in this checkout.
exclusively() {
    mkdir -p "$root/build"
    (
        if have flock; then flock 9; fi
        "$@"
    ) 9>"$root/build/lock"
}

# Installs Chromium and the packages of web/, and builds the program.
prepare_browser() {
    install_packages "${build_packages[@]}"
    have chromium || install_packages chromium
    if ! cmp -s "$root/web/package-lock.json" "$root/web/node_modules/.installed-lock"; then
        (cd "$root/web" && npm ci --ignore-scripts --no-audit --no-fund >&2) || return 1
        cp "$root/web/package-lock.json" "$root/web/node_modules/.installed-lock"
    fi
    is_configured || exclusively configure --fresh
    exclusively build_targets thalweg
}
