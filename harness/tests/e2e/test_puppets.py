"""The Python that puppets run for a suite."""

import gc
import runpy
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PUPPET = Path(__file__).parents[2] / "puppets/conform_puppet.py"


def test_orders_on_many_threads_do_not_disturb_each_other():
    evaluate = runpy.run_path(str(PUPPET))["evaluate"]

    def at_depth(depth):
        return at_depth(depth - 1) if depth else evaluate(f"numbers = {list(range(1000))}; sum(numbers)", {}, None)

    def let_others_run(*_):
        time.sleep(0.0001)

    gc.callbacks.append(let_others_run)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(at_depth, range(60))) == [499500] * 60
    finally:
        gc.callbacks.remove(let_others_run)
    assert gc.isenabled()
