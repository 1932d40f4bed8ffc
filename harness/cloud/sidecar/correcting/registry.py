"""Loads a service's corrections when it is first called, and knows which of them a run has."""

import functools
import importlib
import json
from pathlib import Path

from . import declared, tags
from .correction import Correction, Step, by_name, steps
from .declaration import Declaration

FOLDER = Path(__file__).parent.parent / "corrections"

# The declared resource that answers an operation in moto's place.
declared_steps: dict[tuple[str, str], Step] = {}
declarations: dict[str, Declaration] = {}
turned_off: set[str] = set()


def folder_of(service: str) -> Path:
    return FOLDER / service.replace("-", "_")


@functools.cache
def load(service: str) -> None:
    folder = folder_of(service)
    # The harness writes these, from the folder's `.hcl` files.
    for file in sorted(folder.glob("*.hcl.json")):
        for block in json.loads(file.read_bytes()):
            declare(Declaration(**block), is_scenarios=False)
    for file in sorted(folder.glob("*.py")):
        importlib.import_module(f"corrections.{folder.name}.{file.stem}")


def declare(declaration: Declaration, is_scenarios: bool) -> None:
    does = f"{', '.join(declaration.operations)} are answered from a declaration."
    if is_scenarios:
        load(declaration.service)
        by_name.pop(declaration.name, None)
        does = f"{', '.join(declaration.operations)} are answered from the scenario's own `emulate` block"
    correction = Correction(declaration.service, declaration.topic, does=does, evidence=declaration.evidence)
    correction.is_declared = True
    correction.is_scenarios = is_scenarios
    declarations[correction.name] = declaration
    for operation in declaration.operations:
        place = declaration.service, operation
        if is_scenarios:
            # Those were written for another answer.
            steps.pop(place, None)
        elif place in declared_steps:
            raise ValueError(f"{operation} is declared twice")
        declared_steps[place] = Step(correction, functools.partial(declared.answer, declaration))


def steps_for(service: str, operation: str) -> list[Step]:
    load(service)
    found = list(steps.get((service, operation), []))
    if last := declared_steps.get((service, operation)):
        found.append(last)
    return [step for step in found if step.correction.is_scenarios or step.correction.name not in turned_off]


def is_corrected(service: str, operation: str) -> bool:
    if steps_for(service, operation):
        return True
    # A service with no corrections has no tags here, and one of the harness's models may answer for it.
    return operation in tags.OPERATIONS and any(correction.service == service for correction in by_name.values())
