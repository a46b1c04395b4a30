# What the scripts in this folder share. Each of them starts in the top folder of the project.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
checkout=$PWD

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

# Installs these Debian packages, if run as root.
need_packages() {
    if [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>&1 | sort -u) == installed ]]; then
        echo "All present."
    elif ((EUID == 0)); then
        apt-get update -q
        DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "$@"
    else
        echo "Not root, so taking these as installed: $*"
    fi
}
