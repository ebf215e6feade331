"""The table of worksheet functions, registered through xlwings: for Excel on Windows and for xlwings Lite."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

import xlwings as xw

from alphasheet.formulas.fitting import fitted
from alphasheet.formulas.function import CellError, Function, Spill
from alphasheet.formulas.table import FUNCTIONS, evaluate
from alphasheet.hosts.values import read_range, read_value

# On Windows xlwings' own conversion is slow, and reads #SPILL! as a number. There we take the cells raw.
_WINDOWS: bool = xw.has_pywin32
_CONVERSION: dict[str, Any] = {"convert": "raw"} if _WINDOWS else {"ndim": 2, "err_to_str": True}


def _call(function: Function, values: tuple[Any, ...]) -> Spill:
    arguments = [
        None if value is None else read_range(value) if argument.kind == "range" else read_value(value)
        for argument, value in zip(function.arguments, values, strict=False)
    ]
    answer = evaluate(function.name, arguments)
    if isinstance(answer, CellError):
        return [[answer.code]]  # the add-in's VBA, and xlwings Lite, make a real error of this text
    if not isinstance(answer, list):
        return [[answer]]
    if not _WINDOWS:
        return answer
    (caller_size,) = values[len(function.arguments) :] or [(1, 1)]
    return fitted(answer, *caller_size)


def _register(function: Function) -> Callable[..., Spill]:
    def udf(*values: Any) -> Spill:
        return _call(function, values)

    kind = Parameter.POSITIONAL_OR_KEYWORD
    parameters = [
        Parameter(argument.name, kind, default=Parameter.empty if argument.default is None else None)
        for argument in function.arguments
    ]
    if _WINDOWS:
        parameters.append(Parameter("caller_size", kind, default=(1, 1)))
    udf.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    udf.__name__ = udf.__qualname__ = function.name
    udf.__doc__ = function.help
    udf.__annotations__ = {}  # xlwings would take them for converters
    for argument in function.arguments:
        xw.arg(argument.name, doc=argument.help, **_CONVERSION)(udf)
    if _WINDOWS:
        xw.arg("caller_size", "raw", vba="CallerSize()")(udf)
        xw.ret("raw")(udf)
    return xw.func(category="alphasheet")(udf)


globals().update({name: _register(function) for name, function in FUNCTIONS.items()})
