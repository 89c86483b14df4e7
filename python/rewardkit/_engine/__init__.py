"""The child's half of the Python engine; engine/internal/cpython is the other.

`boot` starts it, `serve` answers the requests of the rewardkit program, and `channel` carries
requests both ways. These modules are compiled at every start, so they import little: `typing`
only for the type checker, and what only an error needs when there is one.
"""
