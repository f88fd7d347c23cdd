"""HDF5 archives."""

import os

# HDF5 lets this variable overrule `locking=False`, and a lock would stop the plant's logger.
if os.environ.get("HDF5_USE_FILE_LOCKING") not in (None, "FALSE", "0"):
    del os.environ["HDF5_USE_FILE_LOCKING"]
