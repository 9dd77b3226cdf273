"""Components in words, for `list`, `show` and the reference page. Everything comes from their signatures."""

from collections.abc import Iterator, Mapping
from typing import Any

from tabulate import tabulate

from foldgap.component.definition import KINDS, Component
from foldgap.component.errors import FoldgapError, suggest
from foldgap.registry import Registry
from foldgap.suite.components import requirement
from foldgap.suite.parameters import REQUIRED, Parameter, parameters_of, shown
from foldgap.suite.schema import parameter_schema

_TRAITS = {
    "nominal": "takes nominal columns",
    "missing": "takes missing values",
    "numeric_only": "leaves nominal columns as they are",
    "changes_rows": "adds or removes rows",
    "uses_labels": "looks at the labels",
    "inner_splits": "refits the chain in inner splits",
    "per_fold": "is a mean over folds",
    "uses_positive": "needs a positive class",
}
_BOUNDS = {"minimum": ">=", "exclusiveMinimum": ">", "maximum": "<=", "exclusiveMaximum": "<"}
_TYPES = {"integer": "whole number", "boolean": "true or false", "string": "text", "object": "table"}


def listing(registry: Registry, kind: str | None) -> Iterator[str]:
    kinds = [each for each in KINDS if kind is None or kind.lower().removesuffix("s") == each]
    if kind is not None and not kinds:
        raise FoldgapError(f'there is no kind "{kind}"; {suggest(kind, [f"{each}s" for each in KINDS])}')
    for each in kinds:
        rows = [
            (registry.name_of(entry), entry.source, entry.component.summary + _how_to_get(entry.component))
            for entry in registry.of_kind(each)
        ]
        yield f"{each}s"
        yield from (f"  {line}" for line in tabulate(rows, tablefmt="plain", disable_numparse=True).splitlines())


def explanation(registry: Registry, name: str) -> Iterator[str]:
    entries = [entry for entry in registry.entries if entry.answers_to(name)]
    if not entries:
        names = [entry.component.name for entry in registry.entries]
        raise FoldgapError(f'there is no component "{name}"; {suggest(name, names)}')
    for entry in entries:
        component = entry.component
        yield f"{component.name}: a {component.kind} from {entry.source}{_how_to_get(component)}"
        yield from ["", *component.doc.splitlines(), *filter(None, [traits_in_words(component)]), ""]
        for parameter in parameters_of(component).values():
            default = default_in_words(parameter)
            yield f"  {parameter.name}: {type_in_words(parameter)}" + (f" ({default})" if default else "")
            if parameter.description:
                yield f"      {parameter.description}"
        yield ""


def traits_in_words(component: Component) -> str:
    facts = [
        words + (" with some settings" if callable(value) else "")
        for trait, words in _TRAITS.items()
        if (value := getattr(component.traits, trait, False))
    ]
    if not getattr(component.traits, "higher_is_better", True):
        facts.append("is better when lower")
    return f"It {'; '.join(facts)}." if facts else ""


def default_in_words(parameter: Parameter) -> str:
    if parameter.default is REQUIRED:
        return "required"
    return "" if parameter.default in (None, "") else f"default {shown(parameter.default)}"


def type_in_words(parameter: Parameter) -> str:
    if parameter.nesting:
        kind, count = parameter.nesting
        return {"one": kind, "list": f"list of {kind}s", "candidates": f"{kind} with a sweep, or a list of them"}[count]
    return _schema_in_words(parameter_schema(parameter))


def _schema_in_words(schema: Mapping[str, Any]) -> str:
    bounds = " and ".join(f"{sign} {schema[key]:,.12g}" for key, sign in _BOUNDS.items() if key in schema)
    if "anyOf" in schema:
        words = " or ".join(dict.fromkeys(_schema_in_words(each) for each in schema["anyOf"]))
    elif "enum" in schema or "const" in schema:
        words = " or ".join(map(shown, schema.get("enum") or [schema["const"]]))
    elif schema.get("type") == "array":
        item = _schema_in_words(schema.get("items", {}))
        words = f"list of ({item})" if " or " in item else f"list of {item}"
    elif "properties" in schema:
        words = f"table with {', '.join(schema['properties'])}"
    else:
        words = _TYPES.get(schema.get("type", ""), schema.get("type", "any value"))
    return f"{words} {bounds}".strip()


def _how_to_get(component: Component) -> str:
    extras = component.missing_extras
    return f" [needs: pip install {' '.join(map(requirement, extras))}]" if extras else ""
