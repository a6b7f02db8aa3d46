# Tests, benchmarks and fuzzing.

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/test_*.c))
BENCH_TOOLS := $(patsubst tests/bench/%.c,$(BUILD)/bench/%,$(wildcard tests/bench/*.c))
FUZZERS := $(patsubst tests/fuzz/%.c,build/fuzzer/fuzz/%,$(wildcard tests/fuzz/fuzz_*.c))
SUPPORT := $(BUILD)/libsupport.a
EVERYTHING := $(SUPPORT) $(SERVER) $(CLIENT) $(COMMON)
LINK_TEST = @mkdir -p $(@D) && $(LINK) -o $@ $^ $(call libraries,$(ALL_LIBRARIES))

UNPACKED := build/unpacked/done

TEST_SANITIZER ?= address
FUZZ_SECONDS ?= 600
SONGS ?= build/demo

.PHONY: test unit e2e bench fuzz run-unit run-e2e

test: ## set up what is missing, build, run the tests
	@deploy/setup daemon build play test install
	@$(MAKE) unit
	@$(MAKE) e2e

unit: ## run the unit tests under ASan and UBSan (TEST_SANITIZER=thread for TSan)
	@$(MAKE) -j$(JOBS) --output-sync=target SANITIZE=$(TEST_SANITIZER) run-unit

e2e: ## run the end-to-end tests, or T=test_file.py alone
	@$(MAKE) -j$(JOBS) tools node_modules/.package-lock.json $(UNPACKED) $(if $(T),,all demo)
	@$(MAKE) -j$(JOBS) SANITIZE=$(TEST_SANITIZER) run-e2e

run-unit: $(UNIT_TESTS:=.run)
$(BUILD)/unit/%.run: $(BUILD)/unit/%
	@TACTUS_SOURCES=library,upload $<

run-e2e: all
	$(PYTHON) -m pytest -q --programs=$(BUILD) $(if $(T),tests/end-to-end/$(T),-n 4 tests/end-to-end)

bench: ## benchmarks beside peers, or B=name alone; SONGS=DIR measures on other music
	@deploy/setup daemon build play test bench
	@$(MAKE) -j$(JOBS) all demo $(UNPACKED) $(BENCH_TOOLS)
	@for script in tests/bench/bench_$(or $(B),*).py; do \
		echo; PATH="$(CURDIR)/$(dir $(UNPACKED))bin:$$PATH:/usr/sbin" TACTUS_SOURCES=library,upload \
		$(PYTHON) $$script --songs $(SONGS) || exit; done

fuzz: ## run each fuzz target, or F=name alone, for FUZZ_SECONDS
	@deploy/setup daemon build test fuzz
	@$(MAKE) -j$(JOBS) SANITIZE=fuzzer $(addsuffix .run,$(if $(F),build/fuzzer/fuzz/fuzz_$(F),$(FUZZERS)))

build/fuzzer/fuzz/fuzz_%.run: build/fuzzer/fuzz/fuzz_%
	@mkdir -p $<.corpus
	@$< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -artifact_prefix=$<. $<.corpus $(wildcard tests/fuzz/seeds/$*) \
		>$<.log 2>&1 || { tail -n 40 $<.log; exit 1; }
	@echo "$*: $$(tail -n 1 $<.log)"

$(UNPACKED): deploy/packages.txt deploy/unpack-programs
	@deploy/unpack-programs $(@D)
	@touch $@

$(SUPPORT): $(call objects,$(wildcard tests/unit/support/*.c))
	@mkdir -p $(@D) && rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/unit/%: $(BUILD)/objects/tests/unit/%.o $(EVERYTHING)
	$(LINK_TEST)

$(BUILD)/bench/%: $(BUILD)/objects/tests/bench/%.o $(EVERYTHING)
	$(LINK_TEST)

$(BUILD)/fuzz/%: $(BUILD)/objects/tests/fuzz/%.o $(EVERYTHING)
	$(LINK_TEST) -fsanitize=fuzzer

# GCC 14 stores 64-byte vectors into ASan's stand-in for the stack, which is aligned to only 32.
ifeq ($(SANITIZE),address)
$(BUILD)/objects/%_avx512.o: override CFLAGS += --param asan-use-after-return=0 -Wno-unused-command-line-argument
endif
