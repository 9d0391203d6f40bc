"""Prints the service's /openapi.json, from which `make lint-js` makes the page's types."""

import json
import tempfile
from pathlib import Path

from tests.helpers.serving import Pond

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Pond(Path(folder)) as pond:
        print(json.dumps(pond.get("/openapi.json")))
