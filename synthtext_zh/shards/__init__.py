"""Sets of samples on disk: HDF5 shards and their manifest. `build` writes them and `verify` checks them."""

from .reader import Shards

__all__ = ["Shards"]
