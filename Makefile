PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
check_python = import sys; sys.exit(sys.version_info < (3, 15) and "Python 3.15 or newer is needed: $1")
# The tests and benchmarks start Python many times, and would otherwise compile the source each time.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-scripts test-postgres tour lint vendor bench bench-page bench-load bench-choices bench-calls bench-postgres pins

run: $(VENV)/has-app
	$(BIN)/bandit-commons serve $(ARGS)

# Each process has one server and one browser for all its tests. ARGS=tests/engine runs a part.
test: $(VENV)/has-dev $(if $(ARGS),,test-scripts)
	@sh .ci/install-browser
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

test-scripts: node_modules/.package-lock.json
	npm test --silent

test-postgres: $(VENV)/has-dev
	sh .ci/with-postgres $(BIN)/pytest --numprocesses 2 tests/rooms $(ARGS)

# Every page in Firefox and WebKit, on Linux. It leaves screenshots in build/tour/.
tour: $(VENV)/has-dev
	@sh .ci/install-packages "firefox-esr WebKitWebDriver xvfb-run" firefox-esr webkit2gtk-driver xvfb xauth
	xvfb-run --auto-servernum --server-args="-screen 0 1600x1200x24" $(BIN)/pytest tests/browser/tour.py $(ARGS)

lint: $(VENV)/has-dev $(VENV)/stubs node_modules/.package-lock.json
	npm run lint --silent
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	MYPYPATH=$(VENV)/stubs $(BIN)/mypy

bench: $(VENV)/has-bench
	$(BIN)/python -m benchmarks.engine $(ARGS)

bench-page bench-load bench-choices bench-calls: bench-%: $(VENV)/has-dev
	@sh .ci/install-browser
	$(BIN)/python -m benchmarks.$* $(ARGS)

bench-postgres: $(VENV)/has-dev
	sh .ci/with-postgres $(BIN)/python -m benchmarks.rooms

# Pins the dependencies that pyproject.toml declares, for every platform.
pins: $(VENV)/has-app
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet --upgrade --universal --no-annotate \
		--custom-compile-command "make pins" --output-file requirements.txt pyproject.toml

# Copies the browser's libraries that package.json pins into assets/vendor/.
vendor: $(VENV)/has-app node_modules/.package-lock.json
	$(BIN)/pip install --quiet fonttools brotli
	PATH='$(abspath $(BIN))':"$$PATH" sh assets/vendor/refresh.sh

node_modules/.package-lock.json: package-lock.json
	@sh .ci/install-packages "node npm" nodejs npm
	npm ci --silent --no-audit --no-fund

# .python-version is for hosts. Python starts outside this folder so that pyenv does not insist on it.
$(VENV)/has-app: requirements.txt pyproject.toml
	@test -x $(BIN)/pip || (cd / && $(PYTHON) -c '$(call check_python,make PYTHON=python3.15 ...)')
	test -x $(BIN)/pip || (cd / && $(PYTHON) -m venv '$(abspath $(VENV))')
	@$(BIN)/python -c '$(call check_python,delete $(VENV) and try again)'
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	@touch $@

$(VENV)/has-dev $(VENV)/has-bench: $(VENV)/has-%: $(VENV)/has-app
	$(BIN)/pip install --quiet --requirement requirements.txt --editable '.[$*]'
	@touch $@

# mypy does not finish on the type stubs of NumPy 2.6, so it is given those of 2.4.
$(VENV)/stubs: | $(VENV)/has-app
	$(BIN)/pip install --quiet --target $@ --no-deps --only-binary :all: --python-version 3.14 'numpy==2.4.*'
