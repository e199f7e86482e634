"""JSON replies that may hold long numpy columns."""

from typing import Any

from fastapi import Response
from pydantic_core import to_json


def reply(content: Any) -> Response:
    """Many times quicker than FastAPI's own encoder. NaN becomes null."""
    body = to_json(content, inf_nan_mode="null", fallback=lambda column: column.tolist())
    return Response(body, media_type="application/json")
