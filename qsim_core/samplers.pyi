"""Private: the samplers have a C interface only."""

__pyx_capi__: dict[str, object]
