# `make` builds both programs, `make play` and `make test` set up and run, `make help` lists the rest.
# SANITIZE=address|thread|fuzzer builds into a folder of that name under build/.

SANITIZE ?=
PLATFORM := native
BUILD := build$(if $(SANITIZE),/$(SANITIZE))
PYTHON := /usr/bin/python3
JOBS := $(shell nproc)
TOOLS := .tools

CFLAGS ?= -O2 -g
WERROR ?= $(if $(CI),-Werror)
sanitize_address := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
sanitize_thread := -O1 -g1 -fsanitize=thread
sanitize_fuzzer := $(sanitize_address) -fsanitize=fuzzer-no-link -Wno-missing-field-initializers
ifeq ($(SANITIZE),fuzzer)
CC := clang
endif

COMMON_LIBRARIES := libavformat libavcodec libswresample libswscale libavutil jansson libcrypto libutf8proc sqlite3
SERVER_LIBRARIES := libmicrohttpd libcurl gnutls libdeflate libzip
CLIENT_LIBRARIES := glfw3 openal libcurl freetype2 harfbuzz fribidi fontconfig libpng cglm wayland-client
TIME_STRETCH := -lSoundTouchDll # the game's too; pkg-config knows only its C++ interface
ALL_LIBRARIES := $(COMMON_LIBRARIES) $(SERVER_LIBRARIES) $(CLIENT_LIBRARIES) cmocka

# The daemon builds where the game's libraries are absent, so each is asked for by itself.
LIBRARY_INCLUDES := $(patsubst -I%,-isystem %,$(sort $(shell pkg-config --cflags-only-I \
	$(COMMON_LIBRARIES) 2>/dev/null; pkg-config --cflags-only-I $(CLIENT_LIBRARIES) 2>/dev/null)))
libraries = $(shell pkg-config --libs $(1) $(COMMON_LIBRARIES)) $(if $(filter openal,$(1)),$(TIME_STRETCH)) -lm

LANGUAGE := -std=c11 -D_GNU_SOURCE -I. -isystem build/glad/include $(LIBRARY_INCLUDES)
COMPILE = $(CC) $(LANGUAGE) -pthread -Wall -Wextra $(WERROR) -fno-math-errno $(CPPFLAGS) $(CFLAGS) \
	$(sanitize_$(SANITIZE))
LINK = $(CC) -pthread $(CFLAGS) $(sanitize_$(SANITIZE)) -Wl,--as-needed $(LDFLAGS)

# Kernels for wider vectors exist on x86-64 only, and are chosen at run time.
ifeq ($(findstring x86_64,$(shell $(CC) -dumpmachine)),)
FOREIGN := %_avx2.c %_avx512.c
endif
AVX2 := -mavx2 -mfma
AVX512 := $(AVX2) -mavx512f -mavx512vl -mavx512bw -mavx512dq -mavx512vnni

OTHER_PLATFORMS := $(addsuffix %,$(filter-out %/$(PLATFORM)/,$(wildcard client/platform/*/)))
sources = $(filter-out $(FOREIGN) $(OTHER_PLATFORMS) %/main.c,$(sort $(shell find $(1) -name '*.c' 2>/dev/null)))
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))
COMMON := $(BUILD)/libcommon.a
SERVER := $(BUILD)/libserver.a
CLIENT := $(BUILD)/libclient.a
GLAD := build/glad/src/gl.c

.PHONY: all help clean
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-print-directory --no-builtin-rules

all: $(BUILD)/tactusd $(BUILD)/tactus ## build build/tactusd and build/tactus

$(BUILD)/tactusd: $(call objects,server/main.c) $(SERVER) $(COMMON)
	@echo "  link    $@"
	@$(LINK) -o $@ $^ $(call libraries,$(SERVER_LIBRARIES))

$(BUILD)/tactus: $(call objects,client/main.c) $(CLIENT) $(COMMON)
	@echo "  link    $@"
	@$(LINK) -o $@ $^ $(call libraries,$(CLIENT_LIBRARIES))

$(COMMON): $(call objects,$(call sources,common))
$(SERVER): $(call objects,$(call sources,server))
$(CLIENT): $(call objects,$(call sources,client) $(GLAD))
$(COMMON) $(SERVER) $(CLIENT):
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/objects/%_avx2.o: VECTORS := $(AVX2)
$(BUILD)/objects/%_avx512.o: VECTORS := $(AVX512)
EMBEDDING := $(call objects,$(shell grep -rl --include='*.c' '^EMBED.[a-z]' common server client tests))
$(EMBEDDING): EMBEDDED = -include $(@:.o=.embedded.h)
$(BUILD)/objects/%.o: %.c
	@echo "  compile $<"
	@mkdir -p $(@D)
	@$(if $(EMBEDDED),mk/embed $< >$(@:.o=.embedded.h))
	@$(COMPILE) $(VECTORS) $(EMBEDDED) -MMD -MP -c -o $@ $<
	@sed -n 's|^EMBED([a-z0-9_]*, "\(.*\)");.*|$@: \1\n\1:|p' $< >>$(@:.o=.d)

ifeq ($(PLATFORM),native)
$(call objects,$(shell find client tests -name '*.c' 2>/dev/null)): | $(GLAD)
endif
$(GLAD):
	@$(PYTHON) -m glad --quiet --api gl:core=3.3 --extensions '' --reproducible --out-path build/glad c

help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 12

clean: ## remove all that was built
	rm -rf build

include $(wildcard mk/*.mk)
-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)
