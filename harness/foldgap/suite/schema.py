"""The JSON Schema of suites, from the same signatures that validate them."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic.errors import PydanticInvalidForJsonSchema

from foldgap.component.definition import KINDS, Kind
from foldgap.registry import Entry, Registry
from foldgap.suite.cells import CLAIM_PARAMETERS
from foldgap.suite.parameters import REQUIRED, SETTINGS, Parameter, parameters_of
from foldgap.suite.parser import LISTS

Schema = dict[str, Any]

_TEXT: Schema = {"type": "string"}
_CELL_KEYS = ("dataset", "preprocessor", "learner", "validator")


def suite_schema(registry: Registry) -> Schema:
    """Draft 7, which is what editors' TOML support reads."""
    labels = {"anyOf": [_TEXT, _list_of(_TEXT)]}
    claim = _table({**dict.fromkeys((*_CELL_KEYS, "metric"), _TEXT), **_properties(CLAIM_PARAMETERS)})
    properties = {
        **_properties(SETTINGS),
        **{key: _list_of(_reference(kind)) for key, kind in LISTS.items()},
        "preprocessors": {"type": "object", "additionalProperties": _list_of(_reference("preprocessor"))},
        "shortcuts": _list_of(_reference("shortcut")),
        "skip": _list_of(_table(dict.fromkeys(_CELL_KEYS, labels))),
        "claims": _list_of({**claim, "required": [each.name for each in CLAIM_PARAMETERS if each.default is REQUIRED]}),
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "foldgap suite",
        **_table(properties),
        "required": [key for key in LISTS if key not in registry.defaults],
        "definitions": {kind: _kind_schema(registry, kind) for kind in KINDS},
    }


def parameter_schema(parameter: Parameter) -> Schema:
    schema: Schema
    if parameter.nesting:
        one, count = _reference(parameter.nesting[0]), parameter.nesting[1]
        schema = {"anyOf": [one] * (count != "list") + [_list_of(one)] * (count != "one")}
    elif Path in parameter.alternatives:
        schema = dict(_TEXT)
    else:
        try:
            whole = parameter.adapter.json_schema()
        except PydanticInvalidForJsonSchema:
            whole = {}
        schema = _for_toml(whole, whole.get("$defs", {}))
    if parameter.description:
        schema["description"] = parameter.description
    if parameter.default is not REQUIRED and parameter.default is not None:
        schema["default"] = json.loads(json.dumps(parameter.default, default=str))
    return schema


def _for_toml(schema: Any, definitions: Schema) -> Any:
    """Writes references out in place, and leaves null out, which TOML lacks."""
    if isinstance(schema, list):
        return [_for_toml(each, definitions) for each in schema if each != {"type": "null"}]
    if not isinstance(schema, dict):
        return schema
    name = schema.get("$ref", "").rpartition("/")[2]
    others = {key: value for key, value in definitions.items() if key != name}
    whole = {**definitions.get(name, {}), **schema}
    return {key: _for_toml(value, others) for key, value in whole.items() if key not in ("$ref", "$defs")}


def _kind_schema(registry: Registry, kind: Kind) -> Schema:
    entries = {registry.name_of(entry): entry for entry in registry.of_kind(kind)}
    names = [name for short, entry in entries.items() for name in dict.fromkeys([short, entry.qualified_name])]
    return {"anyOf": [{"enum": names}, *(_component_schema(name, entry) for name, entry in entries.items())]}


def _component_schema(name: str, entry: Entry) -> Schema:
    parameters = _properties(parameters_of(entry.component).values())
    # A table under `sweep` reaches into a nested component.
    sweep = _table({key: {"anyOf": [_list_of(each), {"type": "object"}]} for key, each in parameters.items()})
    use = {"enum": list(dict.fromkeys([name, entry.qualified_name])), "description": entry.component.summary}
    return {**_table({"use": use, "label": _TEXT, "sweep": sweep, **parameters}), "required": ["use"]}


def _properties(parameters: Iterable[Parameter]) -> Schema:
    return {each.name: parameter_schema(each) for each in parameters}


def _table(properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _list_of(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _reference(kind: Kind) -> Schema:
    return {"$ref": f"#/definitions/{kind}"}
