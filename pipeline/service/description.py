"""The document at /openapi.json. Clients' types are generated from it, so it must be exact."""

import json
from typing import Any

from fastapi import FastAPI

from pipeline.service.callers import SCHEMES
from pipeline.service.problems import MEDIA_TYPE, Problem

_PROBLEM = {"content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}}
REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": _PROBLEM | {"description": "The request is refused. `code` says why."},
    "503": _PROBLEM | {"description": "The service cannot answer now. Send the request again."},
}


class DescribedApp(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """The first call takes a good part of a second, and later ones return the same document."""
        components = (document := super().openapi())["components"]
        if "securitySchemes" not in components:
            components["securitySchemes"] = SCHEMES
            components["schemas"]["Problem"] = Problem.model_json_schema()
            for schema in components["schemas"].values():
                for key in schema.get("properties", {}).values():
                    _describe_default(key)
        return document


def _describe_default(key: dict[str, Any]) -> None:
    """openapi-typescript makes a key with a `default` required, so the default moves into the text."""
    if (default := key.pop("default", None)) not in (None, [], {}):
        key["description"] = f"{key.get('description', '')} Default: `{json.dumps(default)}`.".strip()
