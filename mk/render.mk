# The picture tests draw with the frame benchmark's program.
run-e2e: $(BUILD)/bench/frames
