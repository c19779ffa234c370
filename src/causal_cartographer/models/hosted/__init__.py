"""Models behind an HTTP API.

`connection`, `chat` and `faults` import pydantic-ai, which takes seconds, so the other modules
import them only when a call is made.
"""
