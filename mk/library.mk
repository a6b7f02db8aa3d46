# libtactus: common/analysis by itself, with tactus.h as its one header. docs/library.md is its manual.

# Raise it when a change to tactus.h would break a program that was built against the old one.
LIBRARY_SONAME := libtactus.so.0
LIBRARY_OBJECTS := $(call objects,$(call sources,common/analysis))

.PHONY: library golden

all: library
library: $(BUILD)/libtactus.so $(BUILD)/libtactus.a ## build build/libtactus.so and build/libtactus.a

$(LIBRARY_OBJECTS): override CFLAGS += -fPIC -fvisibility=hidden
$(LIBRARY_OBJECTS): mk/library.mk

$(BUILD)/$(LIBRARY_SONAME): $(LIBRARY_OBJECTS)
	@echo "  link    $@"
	@$(LINK) -shared -Wl,-soname,$(@F) -o $@ $^ -lm

$(BUILD)/libtactus.so: $(BUILD)/$(LIBRARY_SONAME)
	@ln -sf $(<F) $@

# Merged into one object first, so that inner names cannot clash with those of the program that links it.
$(BUILD)/libtactus.a: $(LIBRARY_OBJECTS)
	@$(CC) -r -nostdlib -o $(BUILD)/objects/tactus.o $^
	@objcopy --localize-hidden $(BUILD)/objects/tactus.o
	@rm -f $@ && $(AR) qcs $@ $(BUILD)/objects/tactus.o

$(BUILD)/unit/test_tactus: override LDFLAGS += -Wl,--wrap=malloc,--wrap=realloc,--wrap=posix_memalign,--wrap=free

# It needs only the library, so that the benchmark can build it under ThreadSanitizer quickly.
$(BUILD)/unit/test_tactus_threads: $(call objects,tests/unit/test_tactus_threads.c) $(LIBRARY_OBJECTS)
	@mkdir -p $(@D) && $(LINK) -o $@ $^ $(shell pkg-config --libs cmocka) -lm

golden: $(BUILD)/tactusd demo ## after a change to what the analysis finds: raise its revision and record the results
	@$(PYTHON) tests/end-to-end/golden.py $(BUILD)/tactusd
