"""An exception in a user's code becomes an error that shows their own traceback, and none of ours."""

import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from animat.errors import AnimatError, OwnCodeError

T = TypeVar("T")

_NOT_THEIRS = str(Path(__file__).parents[1]), "<frozen "


def call(function: Callable[..., T], *arguments: Any, **keywords: Any) -> T:
    try:
        return function(*arguments, **keywords)
    except AnimatError:
        raise
    except Exception as error:
        told = traceback.TracebackException.from_exception(error)
        while told.stack and told.stack[0].filename.startswith(_NOT_THEIRS):
            del told.stack[0]
        raise OwnCodeError(f"Your code raised an exception.\n{''.join(told.format()).rstrip()}") from error
