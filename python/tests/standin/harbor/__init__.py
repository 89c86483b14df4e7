"""A stand-in for Harbor 0.20: the names that a custom verifier uses, and no others.

The tests run against it, and mypy checks rewardkit.harbor against it.
"""
