# shellcheck shell=bash
# What scripts/demo, scripts/test and .ci/run share: packages, and the build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m -- "${FERRY_BUILD_DIR:-$root/build}")

say() {
    if [ -t 1 ] && [ -z "${NO_COLOR-}" ]; then
        printf '\033[1m== %s\033[0m\n' "$*"
    else
        printf '== %s\n' "$*"
    fi
}

apt_get() {
    local sudo=()
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@"
}

is_installed() {
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# Failing to install is no error: a library may be there by other means, and if it is not, the build
# names it.
install_packages() {
    local package missing=() offered=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if ! command -v apt-get >/dev/null || { [ "$(id -u)" != 0 ] && ! command -v sudo >/dev/null; }; then
        say "Cannot install without apt-get and root or sudo; going on without: ${missing[*]}"
        return 0
    fi
    say "Installing: ${missing[*]}"
    [ -n "${lists_are_fresh-}" ] || apt_get update || say "Could not update the package lists"
    lists_are_fresh=yes
    for package in "${missing[@]}"; do
        if LC_ALL=C apt-cache policy "$package" | grep 'Candidate: [0-9]' >/dev/null; then
            offered+=("$package")
        else
            say "This system offers no $package; going on without it"
        fi
    done
    [ ${#offered[@]} -eq 0 ] || apt_get install -y --no-install-recommends "${offered[@]}" >/dev/null ||
        say "Could not install; going on without: ${offered[*]}"
}

# Puts these Python programs on PATH, from an environment inside the checkout.
install_python_tools() {
    local tools=$root/.cache/python
    if [ ! -x "$tools/bin/pip" ]; then
        python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
        python3 -m venv "$tools"
    fi
    say "Installing in $tools: $*"
    "$tools/bin/pip" install --quiet --disable-pip-version-check "$@"
    PATH=$tools/bin:$PATH
}

install_build_packages() {
    local programs=()
    command -v meson >/dev/null || programs+=(meson)
    command -v ninja >/dev/null || programs+=(ninja-build)
    install_packages "${programs[@]}" build-essential pkg-config python3 libcmocka-dev \
        libjansson-dev libpng-dev libxxhash-dev ocl-icd-opencl-dev
    # Ubuntu 22.04 and Debian 11 have a meson from before 1.0.
    if [[ $(meson --version) == 0.* ]]; then
        install_python_tools 'meson>=1.0'
    fi
    # Intel's GPUs get the Level Zero plugin.
    if grep -qsx 0x8086 /sys/class/drm/renderD*/device/vendor; then
        install_packages libze-dev intel-opencl-icd spirv-tools
    fi
}

# The devices and checkers that stand in for GPUs.
install_test_packages() {
    install_packages pocl-opencl-icd oclgrind libze-dev intel-opencl-icd spirv-tools llvm-spirv-15 \
        clang-15 clang g++ libopenmpi-dev openmpi-bin
}

# The Python package needs 3.11, which Ubuntu 22.04 lacks.
install_python_test_packages() {
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || return 0
    install_packages python3-dev
    install_python_tools --requirement "$root/python/tests/requirements.txt"
}

# configure DIR [OPTION]...: also finds what was installed since the last time.
configure() {
    local folder=$1 again=()
    shift
    [ ! -f "$folder/build.ninja" ] || again=(--reconfigure)
    meson setup "${again[@]}" "$@" "$folder" "$root"
}

build_all() {
    say "Building in $build"
    configure "$build"
    ninja -C "$build"
}
