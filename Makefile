# `make conformance` and `make test` install what is missing first; see README.md.
VERSION := 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
JOBS := -j$(shell nproc)

# Each with the least version that will do.
NEEDED := libwebsockets:4.1 jansson:2.14 libgit2:1.5 glib-2.0:2.72 libcurl:7.85 md4c:0.4.8 zlib:1.2.11
LIBRARIES := $(foreach needed,$(NEEDED),$(firstword $(subst :, ,$(needed))))
COMPILE_FLAGS = -std=gnu11 -D_GNU_SOURCE -DCONFORM_VERSION='"$(VERSION)"' -Wall -Wextra -pthread -Iharness -Isuites \
	$(LIBRARY_FLAGS)
LIBRARY_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
LDLIBS := $(shell pkg-config --libs $(LIBRARIES) 2>/dev/null) -pthread -lm
SANITIZED := BUILD=build/asan CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer'
FUZZED := BUILD=build/fuzz CC=clang CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
# Most of an end-to-end test is waiting.
E2E_JOBS ?= $(shell echo $$(($$(nproc) + 1)))
FUZZERS ?= $(basename $(notdir $(wildcard harness/tests/fuzz/*.c)))
FUZZ_SECONDS ?= 600

HARNESS := $(filter-out harness/cli/% harness/reaper/% harness/tests/%,$(wildcard harness/*/*.c))
PROGRAM := $(wildcard harness/cli/*.c) $(sort $(wildcard suites/*/*.c))
TEST_SUPPORT := $(wildcard harness/tests/support/*.c)
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard harness/tests/unit/*.c))
EMBEDDED := $(sort $(wildcard pins.lock specs/*.json specs/gaps/*.json specs/practice/*.json specs/outlines/*.txt suites/survivors.json suites/*/*.[ch] harness/puppets/*.py harness/*/assets/*))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))

.PHONY: all libraries conformance test audit bench bench-skills bench-monitor soak tsan fuzz regressions mutants lint compile-flags unit-tests e2e-tests tools install wheel dist clean FORCE
.SECONDARY:

all: $(BUILD)/ovos-conform

conformance:
	@ci/setup.sh build
	@$(MAKE) -s $(JOBS) all
	$(BUILD)/ovos-conform run $(ARGS)

test:
	@ci/setup.sh test
	@$(MAKE) -s $(JOBS) all tools
	@$(MAKE) -s $(JOBS) $(SANITIZED) all unit-test-programs build/asan/ovos-conform-specimens
	@$(MAKE) -s $(SANITIZED) unit-tests e2e-tests

lint:
	@ci/lint.sh

compile-flags:
	@echo $(COMPILE_FLAGS)

audit: $(BUILD)/ovos-conform
	$< audit $(ARGS)

bench: $(BUILD)/ovos-conform tools
	ci/bench.py $< $(ARGS)

bench-skills: $(BUILD)/ovos-conform tools
	ci/bench_skills.py $< $(ARGS)

bench-monitor: $(BUILD)/ovos-conform
	ci/bench_monitor.py $< results

soak: $(BUILD)/ovos-conform
	ci/soak.py $< $(ARGS)

tsan:
	@ci/setup.sh build
	@$(MAKE) -s $(JOBS) BUILD=build/tsan CFLAGS='-O1 -g -fsanitize=thread' all
	ci/tsan.sh build/tsan $(ARGS)

fuzz:
	@ci/setup.sh fuzz
	@$(MAKE) -s $(JOBS) $(FUZZED) $(FUZZERS:%=build/fuzz/fuzz-%)
	@failed=; for name in $(FUZZERS); do echo "== $$name"; mkdir -p build/fuzz/corpus/$$name && G_SLICE=always-malloc G_DEBUG=fatal-warnings \
		build/fuzz/fuzz-$$name -max_total_time=$(FUZZ_SECONDS) -max_len=2000 -timeout=10 -verbosity=0 -print_final_stats=1 \
		$$(find harness/tests/fuzz -name $$name.dict -printf -dict=%p) -artifact_prefix=build/fuzz/$$name- \
		build/fuzz/corpus/$$name harness/tests/fuzz/$$name || failed="$$failed $$name"; done; \
		[ -z "$$failed" ] || { echo "Failed:$$failed" >&2; exit 1; }

regressions: $(BUILD)/ovos-conform
	ci/regressions.py $< $(ARGS)

mutants: $(BUILD)/ovos-conform-mutants
	ci/mutants.py $< $(ARGS)

unit-test-programs: $(UNIT_TESTS)

unit-tests: $(UNIT_TESTS)
	@failed=0; for test in $^; do G_SLICE=always-malloc timeout --verbose 600 $$test || failed=1; done; exit $$failed

e2e-tests: $(BUILD)/ovos-conform $(BUILD)/ovos-conform-specimens tools
	OVOS_CONFORM=$(abspath $<) build/tools/bin/pytest -n $(E2E_JOBS) --dist worksteal harness/tests/e2e $(ARGS)

tools: build/tools/installed
build/tools/installed: ci/tools.txt
	python3 -m venv build/tools
	build/tools/bin/pip install -q -r $<
	! grep -qs '^ID=ubuntu' /etc/os-release || command -v google-chrome || build/tools/bin/playwright install --with-deps chromium
	touch $@

$(BUILD)/ovos-conform: $(call objects,$(PROGRAM)) $(BUILD)/libconform.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/ovos-conform-specimens: $(call objects,$(wildcard harness/cli/*.c harness/tests/specimens/*.c)) $(BUILD)/libconform.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

# The same program, but for a sitecustomize that can replace a module's code.
$(BUILD)/ovos-conform-mutants: $(call objects,$(PROGRAM) $(HARNESS)) $(BUILD)/embedded-mutants.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

SITE := harness/puppets/sitecustomize.py
$(BUILD)/embedded-mutants.o: $(BUILD)/embedded.o ci/mutation/hook.py
	@ci/embed.sh conform-reaper=$(BUILD)/conform-reaper $(filter-out $(SITE),$(EMBEDDED)) \
		harness/puppets/conform_site.py=$(SITE) $(SITE)=ci/mutation/hook.py | $(CC) $(COMPILE_FLAGS) -x c -c -o $@ -

$(BUILD)/harness/tests/unit/%: $(BUILD)/harness/tests/unit/%.o $(call objects,$(TEST_SUPPORT)) $(BUILD)/libconform.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS) -lcmocka

$(BUILD)/fuzz-recordings: $(call objects,$(wildcard suites/*/monitors.c suites/support/*.c))
$(BUILD)/fuzz-%: $(BUILD)/harness/tests/fuzz/%.o $(BUILD)/harness/tests/support/lock_laws.o $(BUILD)/libconform.a
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LDLIBS)

$(BUILD)/libconform.a: $(call objects,$(HARNESS)) $(BUILD)/embedded.o
	@rm -f $@
	$(AR) qcs $@ $^

libraries:
	@for needed in $(NEEDED); do name=$${needed%:*} least=$${needed#*:}; \
		pkg-config --atleast-version=$$least $$name || { failed=1; echo >&2 \
		"ovos-conform needs $$name $$least or later, but this machine has $$(pkg-config --modversion $$name 2>/dev/null || echo none)."; }; \
	done; exit $${failed:-0}

$(BUILD)/%.o: %.c | libraries
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The list is rewritten only when a file comes or goes, so that a removal rebuilds too.
$(BUILD)/embedded.c: FORCE
	@mkdir -p $(@D)
	@ci/embed.sh conform-reaper=$(BUILD)/conform-reaper $(EMBEDDED) > $@.new; cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(BUILD)/conform-reaper: harness/reaper/main.c harness/base/reaper.c harness/base/reaper.h harness/base/process.h | libraries
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) -O2 -s -o $@ $(filter %.c,$^)

$(BUILD)/embedded.o: $(BUILD)/embedded.c $(BUILD)/conform-reaper $(EMBEDDED)
	$(CC) $(COMPILE_FLAGS) -c -o $@ $<

install: $(BUILD)/ovos-conform
	install -D -m 755 $< "$(DESTDIR)$(PREFIX)/bin/ovos-conform"

wheel:
	@ci/setup.sh build
	@$(MAKE) -s $(JOBS) all build/wheel-tools/installed
	build/wheel-tools/bin/python ci/wheel/build.py $(BUILD)/ovos-conform build

build/wheel-tools/installed: ci/wheel/tools.txt
	python3 -m venv build/wheel-tools
	build/wheel-tools/bin/pip install -q -r $<
	touch $@

dist:
	@mkdir -p build
	git archive --prefix=ovos-conform-$(VERSION)/ -o build/ovos-conform-$(VERSION).tar.gz HEAD

clean:
	rm -rf build

-include $(patsubst %.c,$(BUILD)/%.d,$(wildcard harness/*/*.c harness/tests/*/*.c suites/*/*.c))
