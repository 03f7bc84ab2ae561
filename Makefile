PYTHON ?= python3
BIN := .venv/bin
# Two test processes, each with one numeric thread, finish sooner than threads that fight for cores.
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo)
REAL_PACKAGES := mariadb-server default-jre-headless libreoffice-calc-nogui \
	nginx-light firefox-esr webkit2gtk-driver xvfb xauth

.PHONY: run test lint bench screenshots docs chromium postgres test-real real-programs

run: .venv/app-installed
	$(BIN)/python -m core $(ARGS)

test: .venv/tools-installed chromium postgres
	$(BIN)/python -m compileall -q core pages
	$(ONE_THREAD) $(BIN)/python -m pytest -n 2 --dist loadfile $(ARGS)

# Slow checks against other people's programs, which are installed first.
test-real: .venv/real-installed chromium postgres real-programs
	$(ONE_THREAD) $(BIN)/python -m pytest $(or $(ARGS),tests/real)

lint: .venv/tools-installed node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --no-install tsc

bench: .venv/tools-installed chromium
	$(BIN)/python -m compileall -q core pages
	$(BIN)/python -m benchmarks $(ARGS)

screenshots: .venv/tools-installed chromium
	$(BIN)/python -m scripts.screenshots

docs: .venv/app-installed
	$(BIN)/python -m scripts.option_tables

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/app-installed: requirements.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.txt
	@# Puts the checkout on the path, so that the lessons' code can import thresholdlab.
	$(BIN)/python -c "import os, site; print(os.getcwd(), file=open(site.getsitepackages()[0] + '/thresholdlab.pth', 'w'))"
	touch $@

.venv/tools-installed: pyproject.toml .venv/app-installed
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.txt --group dev
	touch $@

.venv/real-installed: pyproject.toml .venv/tools-installed
	$(BIN)/uv pip install --quiet --python $(BIN)/python --group real
	touch $@

node_modules: package.json
	npm install --silent --no-audit --no-fund --no-package-lock
	touch $@

# The system's Chromium if there is one; else Debian's, where we may install it; else Playwright's.
chromium: .venv/tools-installed
	@test -n "$$THRESHOLDLAB_CHROMIUM" || command -v chromium-headless-shell || command -v chromium \
		|| command -v chromium-browser || command -v google-chrome \
		|| { test "$$(id -u)" = 0 && grep -qs '^ID=debian' /etc/os-release && apt-get update -qq \
			&& DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
				chromium-headless-shell fonts-dejavu-core >/dev/null; } \
		|| $(BIN)/playwright install --with-deps chromium

postgres: .venv/tools-installed
	@scripts/install_postgres.sh

real-programs:
	@dpkg -s $(REAL_PACKAGES) >/dev/null 2>&1 || { $(AS_ROOT) apt-get update -qq \
		&& $(AS_ROOT) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
			$(REAL_PACKAGES) >/dev/null; }
