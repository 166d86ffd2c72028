"""Fills in the files in templates/."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

_TEMPLATES = Environment(
    loader=PackageLoader("mlp.export"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters |= {
    "thousands": "{:,}".format,
    "number": "{:.10g}".format,
    "percent": "{:.2%}".format,
}


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
