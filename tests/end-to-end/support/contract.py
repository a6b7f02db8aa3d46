"""Checks a real reply against proto/openapi.yaml."""

import functools
import json
import re
from pathlib import Path
from urllib.parse import urlsplit

import jsonschema
import yaml

PROTO = Path(__file__).resolve().parents[3] / "proto"


@functools.cache
def spec():
    return yaml.load((PROTO / "openapi.yaml").read_text(), Loader=yaml.CSafeLoader)


def follow(node):
    if "$ref" not in node:
        return node
    return functools.reduce(dict.__getitem__, node["$ref"].split("/")[1:], spec())


@functools.cache
def timeline_schema():
    return json.loads((PROTO / "timeline.schema.json").read_text())


@functools.lru_cache(256)  # tests that wait for something get the same reply again and again
def validate_text(value, schema):
    resolver = jsonschema.RefResolver("", spec(), store={"timeline.schema.json": timeline_schema()})
    jsonschema.Draft202012Validator(json.loads(schema), resolver=resolver).validate(json.loads(value))


def validate(value, schema):
    validate_text(json.dumps(value), json.dumps(schema))


def described_response(method, path, status):
    for template, operations in spec()["paths"].items():
        if re.fullmatch(re.sub(r"\\\{\w+\\\}", "[^/]+", re.escape(template)), path) and method in operations:
            responses = operations[method]["responses"]
            response = responses.get(str(status)) or responses.get(f"{status // 100}XX")
            assert response, f"the spec has no status {status} for {method} {template}"
            return follow(response)
    assert status in (401, 404, 405), f"the spec has no {method} {path}"
    return spec()["components"]["responses"]["NotFound"]


def check_reply(reply, *, with_body=True):
    method, path = reply.request.method.lower(), urlsplit(reply.request.url).path
    if method == "options" or not path.startswith(("/v1/", "/metrics")):
        return
    response = described_response("get" if method == "head" else method, path, reply.status_code)
    for name, header in response.get("headers", {}).items():
        if name in reply.headers or follow(header).get("required"):
            validate(reply.headers[name], follow(header)["schema"])
    if "content" not in response:
        assert not reply.content
        return
    media_type = reply.headers["Content-Type"].split(";")[0]
    accepted = {media_type, media_type.split("/")[0] + "/*"}
    assert accepted & response["content"].keys(), f"the spec has no {media_type} for {path}"
    if with_body and method != "head" and media_type.endswith("json"):
        validate(reply.json(), response["content"][media_type]["schema"])
