"""Sizes past which FaultLens refuses. docs/files.md states them for users."""

MAX_CHANNELS = 8192
MAX_JOINT_CHANNELS = 64  # judged together by one model
MIN_RATE_HZ, MAX_RATE_HZ = 1e-6, 1e12
MIN_WINDOW_SAMPLES, MAX_WINDOW_SAMPLES = 32, 2**20
MAX_CLASSES = 256
FEWEST_CLASS_WINDOWS = {"signature": 5, "vae": 12, "ensemble": 12}
FEWEST_CLASSES = {"signature": 1, "vae": 1, "ensemble": 2}
SETTLED_CLASS_MOMENTS = 30  # a class from fewer is provisional
MAX_RPM = 1e7
MAX_TABLE_BYTES = 64 * 2**20
MAX_MODEL_BYTES = 2**30
MAX_UNPACKED_BYTES = 2**30  # of a workbook
MAX_TEXT_VALUES = 2**28
MAX_CACHE_BYTES = 8 * 2**30
MAX_OVERVIEW_VALUES = 2**37
MAX_TREND_STEPS = 2_000_000
MAX_SNAPSHOTS = 100_000
MAX_NESTING = 64
MAX_ARCHIVE_OBJECTS = 50_000
MAX_LABELLED_RECORDS = 10_000_000
PROBE_SECONDS = 30.0
