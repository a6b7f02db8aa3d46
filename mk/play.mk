# Playing from the checkout.

.PHONY: play demo

play: ## set up what is missing, build, and start the game with the demo songs
	@deploy/setup daemon build play
	@$(MAKE) -j$(JOBS) all
	@$(MAKE) demo || echo "The demo songs could not be fetched; your own music still works."
	build/tactus

demo: build/demo/CREDITS.txt
build/demo/CREDITS.txt:
	@deploy/demo-songs $(@D)
