"""manifest.json: what is needed to tell whether two runs are the same experiment."""

import json
from typing import Any

from foldgap.analysis.model import Analysis
from foldgap.plan.model import Loaded, Plan
from foldgap.plan.privacy import Privacy
from foldgap.report.phrases import portable
from foldgap.report.redaction import Redactor
from foldgap.report.settings import as_data


def manifest(analysis: Analysis) -> str:
    plan, suite = analysis.plan, analysis.plan.suite
    content = {
        "format": 1,
        "title": suite.title,
        "suite": _suite(plan),
        "seed": suite.seed,
        "seeds": {spec.place: spec.seed for spec in suite.specs() if spec.seed is not None},
        "datasets": {each.label: _dataset(each) for each in plan.datasets},
        "absent_datasets": list(plan.absent),
        "preprocessors": {chain.label: as_data(chain.steps) for chain in suite.chains},
        "learners": {spec.label: as_data(spec) for spec in suite.learners},
        "validators": {spec.label: as_data(spec) for spec in suite.validators},
        "metrics": {spec.label: as_data(spec) for spec in suite.metrics},
        "shortcuts": {spec.label: as_data(spec) for spec in suite.shortcuts},
        "cells": len(plan.cells),
        "failed_cells": len({each.cell for each in analysis.failures}),
        "components": _components(plan),
        "versions": {portable(name): version for name, version in analysis.versions.items()},
    }
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


def _suite(plan: Plan) -> dict[str, Any]:
    """As it is written, except that `missing` and `recode` are redacted: they may hold single patients' values."""
    document = as_data(plan.suite.document)
    entries = [each for each in document["datasets"] if isinstance(each, dict)]
    if private := [(entry, key) for entry in entries for key in ("missing", "recode") if key in entry]:
        redactor = Redactor(each.data for each in plan.datasets)
        for entry, key in private:
            entry[key] = redactor.message(entry[key])
    return document


def _components(plan: Plan) -> dict[str, str]:
    """Where two plugins supply one name, both are listed."""
    sources: dict[str, dict[str, None]] = {}
    for spec in plan.suite.specs():
        sources.setdefault(f"{spec.component.kind} {spec.name}", {})[portable(spec.source)] = None
    return {name: ", ".join(each) for name, each in sources.items()}


def _dataset(loaded: Loaded) -> dict[str, Any]:
    data, table = loaded.data, loaded.data.table
    return {
        "sha256": table.digest,
        "rows_read": data.rows_read,
        "rows_dropped": as_data(data.dropped),
        "rows_used": len(table),
        "features": len(table.columns),
        "target": data.target,
        "classes": dict(zip(Privacy(data).classes, table.class_counts.tolist(), strict=True)),
        "positive": None if table.positive is None else table.classes[table.positive],
        "id": data.id_column,
        "left_out": dict(data.left_out),
        "credit": data.credit,
    }
