"""The pages' templates. Whatever goes into one is escaped."""

from collections.abc import Callable
from typing import Any

import jinja2


def template(folder: str, name: str, **filters: Callable[..., Any]) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("animat.report", folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= filters
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template(name)
