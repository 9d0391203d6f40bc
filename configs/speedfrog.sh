#!/bin/sh
# Lets root run `speedfrog` as its own user, with the settings of the systemd units.
# Install it as /usr/local/bin/speedfrog. Relative paths start at /srv/speedfrog.
set -ea
. /etc/speedfrog.env
SPEEDFROG_CACHE=/var/cache/speedfrog/code
MPLCONFIGDIR=/var/cache/speedfrog/matplotlib
cd /srv/speedfrog
exec runuser -u speedfrog -- /srv/speedfrog/.venv/bin/speedfrog "$@"
