# Every target does its own set-up, in .venv. PYTHON must be 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
STUBS ?= .
TWO_SEATS_MINUTES ?= 50
MORE_SEATS_MINUTES ?= 40
MODELS := .venv/models
LLAMA_SERVER ?= $(MODELS)/llama/bin/llama-server

.PHONY: demo test test-long test-models prepared kits example-kits releases bench lint compiled stubs pins weights

demo: .venv/has-run compiled
	$(BIN)/referee run tournaments/demo.toml --out results/demo --fresh-deals

# Much of the suite waits on clocks, so it uses more workers than a small machine has cores.
# The kits are fetched and built while the test tools install.
test: .venv/has-run compiled
	@$(MAKE) --no-print-directory -j 2 example-kits .venv/has-compiled-tests
	$(BIN)/pytest -n 4 --dist worksteal -m "not long"

test-long: prepared
	$(BIN)/pytest -n 4 --dist worksteal -m long

prepared: .venv/has-example .venv/has-cluster compiled .venv/has-compiled-tests releases example-kits

# Plays a real language model. The first time it downloads 1.2 GB, and needs micromamba or a LLAMA_SERVER.
test-models: .venv/has-real-model compiled $(LLAMA_SERVER) $(MODELS)/smol.gguf
	$(BIN)/python -m tests.real_model.play $(LLAMA_SERVER) $(MODELS)/smol.gguf

$(MODELS)/llama/bin/llama-server: | $(BIN)/python
	micromamba create --yes --quiet --prefix $(abspath $(MODELS))/llama --channel conda-forge 'llama.cpp=*=cpu*'

$(MODELS)/smol.gguf: | .venv/has-real-model
	$(BIN)/hf download HuggingFaceTB/SmolLM2-135M-Instruct --local-dir $(MODELS)/smol \
		config.json tokenizer.json tokenizer_config.json model.safetensors
	$(BIN)/python tests/real_model/to_gguf.py $(MODELS)/smol $@.part
	@mv $@.part $@

kits:
	$(BIN)/python -m tests.prepare

example-kits: .venv/has-example kits
	$(BIN)/python -m tests.prepare connect-four

# The present kits are built first, since the old ones reuse their compiled packages.
releases: .venv/has-test compiled
	@$(MAKE) --no-print-directory kits
	$(BIN)/python -m tests.releases.install

# Sandboxed bots cannot write byte code, and would compile the SDK at every start.
compiled: | $(BIN)/python
	@$(BIN)/python -m compileall -q referee

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	$(BIN)/buf lint proto

# Kaggle's package asks for gigabytes of libraries that its ConnectX never uses.
bench: .venv/has-openspiel compiled
	$(BIN)/python -m pip install --quiet flask requests
	$(BIN)/python -m pip install --quiet --no-deps kaggle-environments==1.33.2
	$(BIN)/python -m benchmarks $(PARTS)

# Trains the two networks of Épervier's `expert` from nothing, each on one core. It needs g++.
weights: .venv/has-run
	printf '%s --minutes %s\n' two_seats $(TWO_SEATS_MINUTES) more_seats $(MORE_SEATS_MINUTES) \
		| OPENBLAS_NUM_THREADS=1 xargs -P 2 -L 1 nice -n 19 $(BIN)/python -m training

stubs: .venv/has-lint
	@PATH="$(abspath $(BIN)):$$PATH" python -m grpc_tools.protoc -I proto --python_out=$(STUBS) \
		--grpc_python_out=$(STUBS) --mypy_out=quiet:$(STUBS) --mypy_grpc_out=quiet:$(STUBS) proto/referee/v1/*.proto
	@$(BIN)/python proto/drop_version_checks.py $(STUBS)/referee/v1

# Pins what is installed in .venv. To move to newer versions, empty constraints.txt and delete .venv first.
# Intel Macs are left out of the pin of cryptography, since pyproject.toml holds them to an older version.
pins: .venv/has-test .venv/has-lint
	$(BIN)/python -m pip freeze --exclude-editable \
		| sed '/^cryptography==/s/$$/; sys_platform != "darwin" or platform_machine != "x86_64"/' > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv

.venv/has-example: .venv/has-test examples/connect_four/pyproject.toml
	$(BIN)/python -m pip install --quiet --editable examples/connect_four
	@touch $@

# Each of pytest's workers would otherwise compile every test, and pytest's plugins too.
# If a test cannot be loaded, it is the run that says so.
.venv/has-compiled-tests: $(shell find tests -name '*.py') | .venv/has-example
	@PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --collect-only >/dev/null 2>&1 || true
	@touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".$(if $(filter run,$*),,[$*])"
	@touch $@ .venv/has-run
