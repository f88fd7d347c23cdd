"""Jobs that misbehave. A spawned process must be able to import them by name."""

import os
import time


def crash(spec, context):
    os._exit(9)


def ignore_cancelling(spec, context):
    context.emit("started")
    time.sleep(600)
