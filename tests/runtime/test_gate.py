import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from cubemark_runtime.spending.gate import Call, Gate, OverBudget
from cubemark_schema.errors import Interrupted


@pytest.mark.parametrize("seed", range(15))
def test_the_gate_keeps_order_concurrency_and_budget(seed):
    draw = random.Random(seed)
    concurrency, budget = draw.randint(1, 4), draw.uniform(1, 12)
    calls = [Call(place, draw.choice("ab"), draw.uniform(0.1, 1)) for place in range(40)]
    costs = [call.worst_usd * draw.random() for call in calls]
    gate, lock = Gate(concurrency, budget), threading.Lock()
    in_flight, made = [], []

    def work(call):
        try:
            gate.enter(call)
        except (Interrupted, OverBudget):
            return
        with lock:
            in_flight.append(call.endpoint)
            made.append(call.place)
            crowd = in_flight.count(call.endpoint)
        time.sleep(0.001)
        with lock:
            in_flight.remove(call.endpoint)
        gate.settle(call, costs[call.place])
        gate.leave(call)
        assert crowd <= concurrency

    with ThreadPoolExecutor(len(calls)) as pool:
        futures = []
        for call in calls:
            gate.line_up(call.place)
            futures.append(pool.submit(work, call))
    for future in futures:
        future.result()

    one_at_a_time = next((n for n, call in enumerate(calls) if sum(costs[:n]) + call.worst_usd > budget), len(calls))
    assert sorted(made) == list(range(one_at_a_time))
    assert sum(costs[place] for place in made) <= budget
