"""Checks the bot's answers against docs/openapi.yaml."""

import functools
import re

import jsonschema
import yaml

from tests.support.needs import ROOT


@functools.cache
def spec():
    return yaml.load((ROOT / "docs/openapi.yaml").read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def operations():
    return {
        (verb.upper(), path): each for path, verbs in spec()["paths"].items() for verb, each in verbs.items()
    }


def inlined(node):
    """Also closes each object, so that a field that the file does not name is noticed."""
    if isinstance(node, list):
        return list(map(inlined, node))
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        _, _, kind, name = node["$ref"].split("/")
        return inlined(spec()["components"][kind][name])
    closed = {"additionalProperties": False} if node.get("type") == "object" and "properties" in node else {}
    return closed | {key: inlined(value) for key, value in node.items()}


def check(value, schema):
    jsonschema.Draft202012Validator(schema).validate(value)


@functools.cache
def _responses(method, path):
    for (verb, template), operation in operations().items():
        if verb == method and re.fullmatch(re.sub(r"\\\{\w+\\\}", "[^/]+", re.escape(template)), path):
            return inlined(operation["responses"])
    return {
        "404": {"content": {"application/json": inlined({"schema": {"$ref": "#/components/schemas/Error"}})}}
    }


def documented(method, path, answer):
    response = _responses(method, path.partition("?")[0]).get(str(answer.status))
    assert response, f"docs/openapi.yaml has no {answer.status} for {method} {path}"
    assert [name for name in response.get("headers", ()) if name not in answer.headers] == []
    if "content" in response:
        check(answer.body, response["content"][answer.headers["Content-Type"].partition(";")[0]]["schema"])
    return answer
