# The test of the HUD counts its allocations with the benchmark's tool.
run-e2e: $(BUILD)/bench/hud
