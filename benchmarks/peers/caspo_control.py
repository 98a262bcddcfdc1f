"""Time caspo's intervention strategies. Arguments: NETWORKS SCENARIOS, both in its CSV formats."""

import json
import sys
import time

from caspo import control, core

networks, scenarios = core.LogicalNetworkList.from_csv(sys.argv[1]), control.ScenarioList(sys.argv[2])
start = time.perf_counter()
controller = control.Controller(networks, scenarios)
controller.control()
seconds = time.perf_counter() - start
found = [{name: int(sign > 0) for name, sign in strategy} for strategy in controller.strategies]
print(json.dumps({"seconds": seconds, "strategies": found}))
