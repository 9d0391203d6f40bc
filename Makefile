PYTHON ?= python3
BIN := .venv/bin
NODE_BIN := configs/js/node_modules/.bin
PINS := configs/pins.txt
# pip would compile on one core, and the packages' own tests too. A few of their files are not meant to compile.
COMPILE := $(BIN)/python -W ignore -m compileall -qq -j 0 -x /tests/ .venv/lib engine pipeline || true
BENCHES ?= perft games solver hints ten_frogs first_run sudoku site service overload rooms large results calibration ladder scale decade

.PHONY: run serve test drills install lint lint-js bench kills service-kills installs pins networks chances clean

run: install
	$(BIN)/speedfrog nightly $(ARGS)

serve: install
	$(BIN)/speedfrog serve $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

# The tests that are too slow for `make test`, or that need further programs.
drills: .venv/.dev
	$(BIN)/pytest -m drill $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# Needs Node and npm. The page's types come from the service's /openapi.json.
lint-js: .venv/.dev $(NODE_BIN)/tsc
	@mkdir -p build
	$(BIN)/python -m tests.helpers.openapi > build/openapi.json
	$(NODE_BIN)/openapi-typescript build/openapi.json --root-types --root-types-no-schema-prefix -o build/api.d.ts
	$(NODE_BIN)/eslint -c configs/js/eslint.config.js --no-error-on-unmatched-pattern configs docs pipeline tests
	$(NODE_BIN)/tsc -p configs/js/tsconfig.json
	$(NODE_BIN)/tsc -p configs/js/tsconfig.scripts.json

install: .venv/.installed

# Needs g++ and wrk. Run it alone on the machine; `make bench BENCHES="year ramp strength levels release chances review"` runs the long ones.
bench: .venv/.dev
	@missed=0; for name in $(BENCHES); do echo "== $$name"; $(BIN)/python -m tests.bench.$$name || missed=1; done; exit $$missed

kills: .venv/.dev
	$(BIN)/python -m tests.drills.kills 100

service-kills: .venv/.dev
	$(BIN)/python -m tests.drills.service_kills 20
	$(BIN)/python -m tests.drills.room_kills 20

installs:
	$(PYTHON) -m tests.drills.installs $(ARGS)

# Needs uv.
pins:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --all-extras pyproject.toml -o $(PINS)

networks: .venv/.dev
	$(BIN)/python -m tests.helpers.ship_networks $(FROM)

# Fits the winning chances again and checks them, in about a quarter of an hour.
chances: .venv/.dev
	$(BIN)/python -m tests.bench.chances --fit
	$(BIN)/python -m tests.bench.chances

clean:
	rm -rf .venv build dist configs/js/node_modules

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Speedfrog needs Python 3.11 or newer: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv

$(NODE_BIN)/tsc: configs/js/package-lock.json
	cd configs/js && npm ci --no-audit --no-fund --ignore-scripts
	@touch $@

.venv/.installed: pyproject.toml $(PINS) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --constraint $(PINS) --editable .
	@$(COMPILE)
	@touch $@

.venv/.dev: pyproject.toml $(PINS) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --constraint $(PINS) --editable '.[dev]'
	@$(COMPILE)
	@touch $@ .venv/.installed
