# Sourced by `build` and `check`: what they need, installed once. Downloads are kept outside the tree.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/alphasheet
python_version=3.12
# Windows' Python, and the same version for Linux, which compiles the bytecode and has uv.
windows_python=$cache/windows-$python_version
linux_python=$cache/linux-$python_version

# conda_environment FOLDER ARGUMENTS...: one that was left half made is made again.
conda_environment() {
    [ ! -e "$1/complete" ] || return 0
    command -v micromamba >/dev/null || { echo "Install micromamba: it fetches Python for Windows." >&2; exit 1; }
    rm -rf "$1"
    timeout 600 micromamba create -q -y -c conda-forge -p "$@" >/dev/null
    touch "$1/complete"
}

# windows_packages FOLDER ARGUMENTS...: the wheels that pip would choose on Windows.
windows_packages() {
    timeout 600 "$linux_python/bin/uv" pip install -q --no-config --python "$linux_python" --link-mode copy \
        --python-platform x86_64-pc-windows-msvc --target "$@"
}

mkdir -p "$cache"
conda_environment "$linux_python" "python=$python_version" uv
conda_environment "$windows_python" --platform win-64 "python=$python_version"
