# Linters, and the tools that Debian's packages are too old for.

FILES ?= $(wildcard $(shell git ls-files --cached --others --exclude-standard))
C_FILES = $(filter %.c %.h,$(FILES))
PYTHON_FILES = $(filter %.py %.pyi,$(FILES))
TYPED_FILES = $(filter-out tests/end-to-end/% tests/browser/%,$(PYTHON_FILES))
SHELL_FILES = $(shell grep -slIE '^\#!.*\b(ba)?sh$$' $(FILES) /dev/null)
when = $(if $(strip $(1)),$(2) $(1))

.PHONY: tools lint format

# Named for its recipe, so that a tool that is added there gets installed.
TOOLS_INSTALLED := $(TOOLS)/installed-$(firstword $(shell cksum deploy/setup-tools 2>/dev/null))

tools: $(TOOLS_INSTALLED)
$(TOOLS_INSTALLED):
	deploy/setup-tools $(TOOLS)
	@touch $@

lint: tools $(GLAD) ## run every linter, or on FILES="..." alone
	@echo "layout"; mk/check_layout.py
	@echo "clang-format"; $(call when,$(C_FILES),clang-format --dry-run --Werror)
	@echo "ruff"; $(call when,$(PYTHON_FILES),$(TOOLS)/bin/ruff check --quiet)
	@$(call when,$(PYTHON_FILES),$(TOOLS)/bin/ruff format --quiet --check)
	@echo "mypy"; $(call when,$(TYPED_FILES),$(TOOLS)/bin/mypy --scripts-are-modules --no-error-summary)
	@$(if $(filter %.js %.ts,$(FILES)),$(MAKE) lint-web)
	@echo "shellcheck"; $(call when,$(SHELL_FILES),shellcheck)
	@$(call when,$(filter %/openapi.yaml,$(FILES)),$(TOOLS)/bin/openapi-spec-validator)
	@echo "clang-tidy"; $(call when,$(addsuffix .tidy,$(filter-out $(FOREIGN),$(filter %.c,$(FILES)))),$(MAKE) -k -j$(JOBS) -O)

# A tenth of the usual paths through each function keeps the whole of CI under 15 minutes.
ANALYZER ?= -Xclang -analyzer-config -Xclang max-nodes=22500
%_avx2.c.tidy: VECTORS := $(AVX2)
%_avx512.c.tidy: VECTORS := $(AVX512)
%.c.tidy: %.c
	@clang-tidy --quiet $< -- $(LANGUAGE) $(VECTORS) -fno-caret-diagnostics $(ANALYZER)

format: tools ## format all C and Python, or FILES="..." alone
	@$(call when,$(C_FILES),clang-format -i)
	@$(call when,$(PYTHON_FILES),$(TOOLS)/bin/ruff format --quiet)
