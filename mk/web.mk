# The browser game. docs/browser.md is its manual. The C is compiled by the Makefile's own rules, in a second
# make with PLATFORM=browser.

WEB := build/web
WASM := build/wasm
WEB_LIBRARIES := $(WASM)/libraries
# Named for its recipe, so that a checkout which only changes dates costs no new build.
WEB_LIBRARIES_BUILT := $(WEB_LIBRARIES)/built-$(firstword $(shell cat deploy/web-libraries deploy/ffmpeg-options | cksum))
WEB_PAGE := client/platform/browser/page

# Debian's Emscripten keeps its Node modules here, where another Node.js would not look.
EMSCRIPTEN := NODE_PATH=/usr/share/nodejs EMSDK_PYTHON=$(PYTHON)
# Clang is run directly, since a build through emcc takes twice as long. Debian 12's Emscripten has clang 14, which
# miscompiles the loops that it vectorises.
WEB_FEATURES := -mcpu=mvp -msimd128 -mnontrapping-fptoint -msign-ext -mbulk-memory
WEB_CC = clang-19 $(shell $(EMSCRIPTEN) emcc --cflags) $(WEB_FEATURES)
WEB_LANGUAGE := -std=c11 -D_GNU_SOURCE -I. -isystem client/platform/browser/include \
	-isystem $(WEB_LIBRARIES)/include -include libc_gaps.h
WEB_MAKE = $(EMSCRIPTEN) $(MAKE) -j$(JOBS) PLATFORM=browser BUILD=$(WASM) CC="$(WEB_CC)" AR=emar

.PHONY: web web-libraries npm test-web lint-web

web: web-libraries ## build build/web/, the browser game as static files
	@$(WEB_MAKE) web-files

npm: web ## pack libtactus for JavaScript, as build/tactus-VERSION.tgz
	@$(WEB_MAKE) $(WASM)/npm/native.js
	@cp bindings/npm/index.js bindings/npm/types.d.ts $(WASM)/npm
	@deploy/web-notices $(WEB_LIBRARIES)/notices library >$(WASM)/npm/notices.txt
	@$(FILL_IN) bindings/npm/package.json >$(WASM)/npm/package.json
	@cd $(WASM)/npm && npm pack --silent --pack-destination $(abspath build)

web-libraries:
	@deploy/setup web
	@$(MAKE) -f $(firstword $(MAKEFILE_LIST)) $(WEB_LIBRARIES_BUILT)

$(WEB_LIBRARIES_BUILT):
	@rm -rf $(@D)
	@$(EMSCRIPTEN) CC="$(WEB_CC)" deploy/web-libraries $(@D)
	@touch $@

test-web: ## build the browser game, and test it in Chromium
	@deploy/setup daemon build play test web
	@$(MAKE) -j$(JOBS) npm $(UNPACKED) demo $(BUILD)/tactusd $(BUILD)/courses
	@$(WEB_MAKE) $(WASM)/courses.js
	$(PYTHON) -m pytest -q --programs=$(BUILD) tests/browser/$(T)

COURSES := $(call objects,tests/browser/courses.c common/analysis/results.c \
	$(call sources,$(addprefix common/,base level settings sim timeline)))

$(BUILD)/courses: $(call objects,tests/browser/courses.c) $(COMMON)
	@$(LINK) -o $@ $^ $(call libraries)

# For the benchmark. The libraries are Debian's for arm64, unpacked.
build/arm64/root:
	@mkdir -p $(@D)
	@echo 'APT::Architecture "arm64"; APT::Architectures "arm64"; Dir::State::status "/dev/null";' >$(@D)/apt.conf
	@APT_CONFIG=$(abspath $(@D))/apt.conf deploy/unpack $@ libjansson-dev libssl-dev libutf8proc-dev libsqlite3-dev

.PHONY: courses-everywhere
courses-everywhere: $(BUILD)/courses build/arm64/root
	@$(WEB_MAKE) $(WASM)/courses.js
	@$(MAKE) -j$(JOBS) BUILD=build/arm64 CC=aarch64-linux-gnu-gcc CFLAGS=-O2 build/arm64/static-courses \
		LIBRARY_INCLUDES="$(addprefix -isystem build/arm64/root/usr/include,/ /aarch64-linux-gnu)"

$(BUILD)/libcourses.a: $(COURSES)
	@rm -f $@ && $(AR) qcs $@ $^
$(BUILD)/static-courses: $(BUILD)/libcourses.a
	@$(LINK) -static -Wl,--gc-sections -o $@ $< -L$(BUILD)/root/usr/lib/aarch64-linux-gnu -ljansson -lcrypto -lutf8proc -lm

node_modules/.package-lock.json: package-lock.json
	npm ci --silent --ignore-scripts

lint-web: node_modules/.package-lock.json
	@echo "eslint"; node_modules/.bin/eslint
	@echo "tsc"; node_modules/.bin/tsc

client/platform/browser/%.c.tidy bindings/npm/%.c.tidy: LANGUAGE = $(shell $(EMSCRIPTEN) emcc --cflags | sed 's/-mllvm [^ ]*//g') $(WEB_LANGUAGE)
$(addsuffix .tidy,$(wildcard client/platform/browser/*.c bindings/npm/*.c)): | web-libraries

ifeq ($(PLATFORM),browser)
COMPILE = $(CC) $(WEB_LANGUAGE) -Wall -Wextra -Wno-missing-field-initializers $(WERROR) -fno-math-errno -O2
# What a compiler makes of main and setjmp must match Emscripten's C library, so these files get its own clang.
$(call objects,client/main.c tests/browser/courses.c common/analysis/pool.c): override CC = \
	clang-$(shell em-config CLANG_ADD_VERSION) $(shell emcc --cflags)
NATIVE_ONLY := common/base/process.c common/base/hash_openssl.c client/render/screenshot.c
WEB_GAME := $(call objects,$(filter-out $(NATIVE_ONLY),$(call sources,client common)))
WEB_LINK_LEVEL ?= -O2
WEB_LINK = emcc $(WEB_LINK_LEVEL) -msimd128 -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sALLOW_MEMORY_GROWTH \
	-sTOTAL_STACK=2MB -sINVOKE_RUN=0 -sDYNAMIC_EXECUTION=0 -sFORCE_FILESYSTEM \
	-sEXPORTED_FUNCTIONS=_main,_malloc,_free -sEXPORTED_RUNTIME_METHODS=callMain,FS,UTF8ToString \
	-L$(WEB_LIBRARIES)/lib -lavformat -lavcodec -lswresample -lswscale -lavutil -lz -ljansson -lutf8proc -lsqlite3 \
	-lSoundTouchDll
WEB_COPIES := $(patsubst $(WEB_PAGE)/%,$(WEB)/%,$(filter-out %.d.ts,$(wildcard $(WEB_PAGE)/*))) \
	$(WEB)/icon.svg $(WEB)/play-regular.ttf $(WEB)/play-bold.ttf

.PHONY: web-files
web-files: $(WEB)/tactus.js $(WEB_COPIES) $(WEB)/notices.txt

$(WASM)/libgame.a: $(WEB_GAME)
	@rm -f $@ && $(AR) qcs $@ $^

# Not from the archive: only JavaScript calls some of the objects, and lld 19 takes a static variable in an archive
# for the function of the same name.
$(WEB)/tactus.js: $(call objects,client/main.c) $(WEB_GAME) $(WEB_LIBRARIES_BUILT) | $(WEB)
	@echo "  link    $@"
	@$(WEB_LINK) -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -Wl,--wrap=ff_mpadsp_apply_window_float \
		-o $@ $(filter %.o,$^)

$(WASM)/courses.js: $(call objects,tests/browser/courses.c) $(WASM)/libgame.a
	@$(WEB_LINK) -O1 -o $@ $^

$(WASM)/npm/native.js: $(call objects,bindings/npm/native.c) $(WASM)/libgame.a
	@mkdir -p $(@D)
	@emcc $(WEB_LINK_LEVEL) -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sSINGLE_FILE -sALLOW_MEMORY_GROWTH \
		-sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0 -sEXPORTED_RUNTIME_METHODS=UTF8ToString \
		-sEXPORTED_FUNCTIONS=_malloc,_free,_tactus_push_planar,_tactus_status_text,_tactus_free \
		-o $@ $^ -L$(WEB_LIBRARIES)/lib -ljansson -lutf8proc

$(WEB)/%: $(WEB_PAGE)/% | $(WEB)
	@cp $< $@
$(WEB)/%.ttf: $(WEB_LIBRARIES_BUILT) | $(WEB)
	@cp $(WEB_LIBRARIES)/$(@F) $@
$(WEB)/icon.svg: deploy/tactus.svg | $(WEB)
	@cp $< $@
$(WEB)/notices.txt: deploy/web-notices $(WEB_LIBRARIES_BUILT) | $(WEB)
	@deploy/web-notices $(WEB_LIBRARIES)/notices >$@
$(WEB):
	@mkdir -p $@
endif
