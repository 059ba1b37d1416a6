# make run [MEDIA=folder] [LAN=1] [PORT=n] [COLLECTION=folder]
PYTHON ?= python3
BIN := .venv/bin
CLIENT := server/tapseek/web/static/index.html
CLIENT_SOURCES := $(shell find client_pwa -name node_modules -prune -o -type f -print)
SERVING := $(if $(filter-out 0,$(LAN)),--lan) $(if $(PORT),--port $(PORT))

# The shell reads these from the environment, so a folder's name may hold spaces and quotes.
override MEDIA := $(value MEDIA)
export MEDIA COLLECTION

.PHONY: run test lint bench install

run: install
ifeq ($(MEDIA),)
	$(BIN)/tapseek demo $(SERVING)
else
	@case "$$MEDIA" in "~" | "~/"*) MEDIA="$$HOME$${MEDIA#"~"}" ;; esac; \
	exec $(BIN)/tapseek index "$$MEDIA" -c "$${COLLECTION:-indexes/$$(basename "$$MEDIA")}" --serve $(SERVING)
endif

test: .venv/dev $(CLIENT)
	npm --prefix client_pwa test
	$(BIN)/pytest

lint: .venv/dev client_pwa/node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npm --prefix client_pwa run lint
	npm --prefix client_pwa run typecheck

# Needs the outside data that docs/performance.md describes, and the machine to itself.
bench: .venv/dev $(CLIENT)
	$(BIN)/python experiments/ranking.py
	$(BIN)/python experiments/mixed.py
	$(BIN)/python experiments/indexing_speed.py
	$(BIN)/python experiments/search_speed.py 1000000 --load

install: .venv/installed $(CLIENT)

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --python $(BIN)/python --editable .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --python $(BIN)/python --editable '.[dev]'
	touch $@ .venv/installed

client_pwa/node_modules/.package-lock.json: client_pwa/package-lock.json
	npm --prefix client_pwa ci

$(CLIENT): client_pwa/node_modules/.package-lock.json $(CLIENT_SOURCES)
	npm --prefix client_pwa run build
