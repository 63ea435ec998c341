"""Checks the bot's requests against Discord's own OpenAPI description."""

import functools
import json
import re

import jsonschema

from tests.support.needs import SAMPLES

SPEC = SAMPLES / "discord" / "openapi.json"


@functools.cache
def _spec():
    spec = json.loads(SPEC.read_text("utf-8"))
    # The description knows ids only as strings. discord.py sends them as numbers, for every bot built on it.
    spec["components"]["schemas"]["SnowflakeType"]["type"] = ["string", "integer"]
    return spec


@functools.cache
def _validator(template, method):
    body = _spec()["paths"][template][method].get("requestBody")
    schema = body["content"]["application/json"]["schema"] if body else {"type": "null"}
    return jsonschema.Draft202012Validator(schema | {"components": _spec()["components"]})


@functools.cache
def _routes(method):
    """The most specific first."""
    templates = [template for template, methods in _spec()["paths"].items() if method in methods]
    templates.sort(key=lambda template: template.count("{"))
    return [(template, re.compile(re.sub(r"\{\w+\}", "[^/]+", template))) for template in templates]


@functools.cache
def _problem(template, method, body):
    """Takes the body as text, so that the command list of every start is checked only once."""
    error = jsonschema.exceptions.best_match(_validator(template, method).iter_errors(json.loads(body)))
    return error and f"{error.json_path}: {error.message[:300]}"


def problems(requests):
    found = []
    for request in requests:
        method = request.method.lower()
        template = next((name for name, pattern in _routes(method) if pattern.fullmatch(request.path)), None)
        if not template:
            found.append(f"{request.method} {request.path} is not a route")
        elif problem := _problem(template, method, json.dumps(request.body)):
            found.append(f"{request.method} {request.path}: {problem}")
    return found
