# The project's own commands. A lab's exercises have Makefiles of their own.
GRADER = target/release/grader
ARTIFACTS = $(CURDIR)/.gpu-test
ELSEWHERE = GRADER_TEST_EXHAUSTIVE=1 GRADER_TEST_REPOSITORY="$(CURDIR)" GRADER_TEST_BINARY="$(ARTIFACTS)/grader" GRADER_CACHE="$(ARTIFACTS)/cache"

.PHONY: demo test verify bench release dist gpu-artifacts gpu-test gpu-record gpu-bench

demo: release
	@grader/scripts/demo.sh $(GRADER)

test:
	cargo test --locked --workspace

# What takes too long for `make test`: every mix of every exercise's bugs, and every way to install.
verify: dist
	GRADER_TEST_EXHAUSTIVE=1 $(MAKE) test
	cargo run --locked --package grader -- verify
	rm -rf target/cpp-course && cargo run --locked --package grader -- init target/cpp-course --instructor --host cpp
	cargo run --locked --package grader -- --lab target/cpp-course verify
	grader/scripts/try-install.sh

# ONLY="edits compare" picks some groups; see docs/performance.md.
bench: release $(if $(filter install,$(or $(ONLY),install)),dist)
	PYTHONPATH=grader python3 -B -m bench $(GRADER) $(ONLY)

release:
	cargo build --locked --release --package grader

dist:
	grader/scripts/dist.sh

# Where there is cargo. The CPU twins of the GPU tests build every host that those need.
gpu-artifacts: release
	rm -rf "$(ARTIFACTS)" && mkdir "$(ARTIFACTS)"
	cp "$$(cargo test --locked --workspace --test suite --no-run 2>&1 | sed -n 's/^ *Executable .*(\(.*\))$$/\1/p')" "$(ARTIFACTS)/suite"
	cp $(GRADER) "$(ARTIFACTS)"
	$(ELSEWHERE) "$(ARTIFACTS)/suite" cpu::
	find "$(ARTIFACTS)/cache" -mindepth 1 -maxdepth 1 ! -name host ! -name class -exec rm -r {} +
	strip "$(ARTIFACTS)/suite"
	tar -C "$(ARTIFACTS)" -cJf "$(ARTIFACTS)/cache.tar.xz" cache && rm -r "$(ARTIFACTS)/cache"

# Where there is a GPU and the toolkit, in a checkout that has .gpu-test/ from the target above.
gpu-test:
	tar -C "$(ARTIFACTS)" -xf "$(ARTIFACTS)/cache.tar.xz"
	GRADER_REQUIRE=gpu $(ELSEWHERE) "$(ARTIFACTS)/suite" --test-threads 4 $(or $(ONLY),gpu::)

# Saves the evidence in grader/tests/recorded/ anew.
gpu-record:
	rm -rf grader/tests/recorded
	GRADER_TEST_RECORD=1 $(MAKE) gpu-test ONLY=gpu::course::

gpu-bench:
	tar -C "$(ARTIFACTS)" -xf "$(ARTIFACTS)/cache.tar.xz"
	$(ELSEWHERE) PYTHONPATH=grader python3 -B -m bench "$(ARTIFACTS)/grader" $(or $(ONLY),gpu-edits gpu-blur)
