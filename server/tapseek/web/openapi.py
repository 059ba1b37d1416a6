"""The OpenAPI description, generated from the operations' request and reply types."""

import inspect
import re
from collections.abc import Sequence
from typing import Any

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from tapseek import __version__
from tapseek.web.api import Operation

VARIABLE = re.compile(r"<(?:[^<>]*:)?(\w+)>")
BYTES = {"schema": {"type": "string", "format": "binary"}}


class Error(TypedDict):
    error: str


def describe(operations: Sequence[Operation]) -> dict[str, Any]:
    shapes = {Error} | {op.types["return"] for op in operations if not op.produces}
    shapes |= {op.types["body"] for op in operations if op.method == "POST" and "body" in op.types}
    schemas, shared = TypeAdapter.json_schemas(
        [(shape, "validation", TypeAdapter(shape)) for shape in shapes], ref_template="#/components/schemas/{model}"
    )
    content = {shape: {"application/json": {"schema": schema}} for (shape, _), schema in schemas.items()}
    content[bytes] = {"application/octet-stream": BYTES}
    paths: dict[str, dict[str, Any]] = {}
    for operation in operations:
        paths.setdefault(VARIABLE.sub(r"{\1}", operation.path), {})[operation.method.lower()] = _entry(
            operation, content
        )
    return {
        "openapi": "3.1.0",
        "info": {"title": "Tapseek", "version": __version__},
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": shared["$defs"], "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _entry(operation: Operation, content: dict[Any, Any]) -> dict[str, Any]:
    reply = {operation.produces: BYTES} if operation.produces else content[operation.types["return"]]
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": TypeAdapter(operation.types[name]).json_schema()}
        for name in VARIABLE.findall(operation.path)
    ]
    entry: dict[str, Any] = {
        "operationId": operation.handler.__name__,
        "summary": inspect.getdoc(operation.handler) or "",
        "tags": [operation.role],
        "parameters": parameters,
        "responses": {
            "2XX": {"description": "Done", "content": reply},
            "4XX": {"description": "Refused, with the reason", "content": content[Error]},
        },
    }
    if operation.role == "public":
        entry["security"] = []
    if (body := operation.types.get("body")) and operation.method == "POST":
        entry["requestBody"] = {"required": True, "content": content[body]}
    elif body:
        fields = body.model_json_schema()["properties"]
        parameters += [{"name": name, "in": "query", "schema": schema} for name, schema in fields.items()]
    return entry
