# The daemon's long runs, on the optimised build, and the linter of its spec.

KILLS ?= 200
SOAK_SECONDS ?= 1800
ENDURANCE = $(PYTHON) -m pytest -q -s --programs=$(BUILD) tests/end-to-end/test_endurance.py

.PHONY: kills soak

kills: $(BUILD)/tactusd ## kill the daemon at KILLS random moments, and check what it kept
	KILLS=$(KILLS) $(ENDURANCE) -k test_kills

soak: $(BUILD)/tactusd ## load the daemon, with faults, for SOAK_SECONDS
	SOAK_SECONDS=$(SOAK_SECONDS) $(ENDURANCE) -k test_a_mixed_load
