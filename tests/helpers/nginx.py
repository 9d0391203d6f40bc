"""The shipped nginx file, kept off the machine's real addresses."""

import re

from tests.helpers.processes import free_port


def on_loopback(text, https, http=None):
    """Not every machine has IPv6, so those listeners move to further ports of 127.0.0.1."""
    ports = {"443": https} | ({"80": http} if http else {})

    def moved(line):
        while line[1] not in ports:
            if (port := free_port()) not in ports.values():
                ports[line[1]] = port
        return f"listen 127.0.0.1:{ports[line[1]]}"

    return re.sub(r"\blisten ([^\s;]+)(?=.*;)", moved, text)
