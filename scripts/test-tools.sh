#!/bin/sh
# Installs the system packages that only the tests need, or names them where it may not.
set -e
has() { command -v "$1" >/dev/null; }

needed=
echo '#include <gtest/gtest.h>' | "${CXX:-c++}" -std=c++20 -E -x c++ - >/dev/null 2>&1 || needed="libgtest-dev"
ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || needed="$needed postgresql"
has redis-server || needed="$needed redis-server"
PATH=$PATH:/usr/sbin:/sbin command -v ip >/dev/null || needed="$needed iproute2"
browser=
has chromium-headless-shell || has chromium || has chromium-browser || browser="chromium"

# The tests pass without these, but take minutes longer.
quicker=
has chromium-headless-shell || quicker="chromium-headless-shell"
"$(dirname "$0")/sanitizing-compiler.sh" >/dev/null || quicker="$quicker clang-19 libclang-rt-19-dev"
[ -n "$needed$browser$quicker" ] || exit 0

[ "$(id -u)" = 0 ] && as_root= || as_root="sudo -n"
if ! $as_root apt-get --version >/dev/null 2>&1; then
    [ -n "$needed$browser" ] || exit 0
    echo "The tests need Chromium, GoogleTest, PostgreSQL, Redis and iproute2. On Debian: sudo apt install $needed $browser" >&2
    exit 1
fi

install() {
    echo "Installing $*"
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}
$as_root apt-get update -qq || [ -z "$needed$browser" ]
install $needed $quicker || [ -z "$needed$browser" ] || install $needed $browser
