"""The text of a file that a user saved."""

import io

# A few accents cannot tell one 8-bit code page from another, so only the commonest is offered.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_PRINTABLE = bytes(range(32, 127)) + b"\t\n\r"


def decoded(content: bytes) -> str:
    """With every line end as a line feed. Raises UnicodeError if `content` is not text."""
    if content and not content.translate(None, _PRINTABLE):  # spares a long log the search
        return io.TextIOWrapper(io.BytesIO(content), "ascii").read()
    import chardet  # Here, so that a model built in Python does not wait for it.

    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise UnicodeError("not text")
    return io.TextIOWrapper(io.BytesIO(content), found["encoding"]).read()
