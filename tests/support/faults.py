"""A job that fails in the ways that decoders do."""

import ctypes
import os
import signal
import time


def misbehave(job, fault):
    if fault == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if fault == "hang":
        ctypes.PyDLL(None).sleep(600)  # in native code, holding the interpreter lock
    if fault == "raise":
        raise IndexError("damaged")
    if fault == "slow":
        for step in range(20):
            job.progress(step / 20)
            time.sleep(0.1)
    return fault
