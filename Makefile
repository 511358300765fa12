.DEFAULT_GOAL := help

# Every recipe runs under the Node 24 that set-up brings, whatever the machine has.
tools = prefix=$$(cli/toolchain.sh) && export PATH="$$prefix/bin:$(CURDIR)/node_modules/.bin:$$PATH" &&
# Tests judge outputs with the engines that the stack converts with.
engines = $(tools) node scripts/test-packages.ts && prefix=$$(cli/toolchain.sh engines) && PATH="$$prefix/engines:$$PATH" &&
# TypeScript 7 checks the types. Version 5 is installed beside it for the code generators, which need its API.
tsc = node node_modules/typescript-native/bin/tsc

.PHONY: help up down lint format test generate bench figures soak upgrade images test-images e2e

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

node_modules/.package-lock.json: package-lock.json
	@$(tools) npm ci --ignore-scripts --no-audit

up: node_modules/.package-lock.json ## Start Remold on this machine, installing what it needs
	@$(tools) node cli/main.ts up

down: node_modules/.package-lock.json ## Stop it, and keep its data
	@$(tools) node cli/main.ts down

lint: node_modules/.package-lock.json ## Check format, lint rules and types
	@$(tools) prettier --check --log-level warn . && oxlint --type-aware && $(tsc) && $(tsc) -p api/console && $(tsc) -p converter-image/browser/in-page.tsconfig.json

format: node_modules/.package-lock.json ## Format every file
	@$(tools) prettier --write --log-level warn .

# Without TAP_TYPE_STRIP_ONLY, tap loads a TypeScript compiler for each file, which Node has no need of.
test: lint ## Run the linter and all tests
	@$(engines) TAP_TYPE_STRIP_ONLY=1 tap

soak: node_modules/.package-lock.json ## Convert under load and through faults; SOAK=--help lists the other long runs
	@$(engines) exec node test/soak/main.ts $(SOAK)

upgrade: node_modules/.package-lock.json ## Upgrade from the last release under load, and roll back
	@$(engines) exec node test/upgrade/main.ts $(UPGRADE)

generate: node_modules/.package-lock.json ## Rewrite every file that is generated from another
	@$(tools) node scripts/generate.ts

bench: node_modules/.package-lock.json ## Time Remold beside the bare engines; BENCH=--help lists its parts
	@$(engines) exec node test/bench/main.ts $(BENCH)

figures: node_modules/.package-lock.json ## Measure conversions of the PDFs in a folder; FIGURES=--help says how
	@$(engines) exec node test/figures/main.ts $(FIGURES)

images: ## Build the images; takes REGISTRY, TAG, BASE and PUSH=true
	@scripts/images/build.sh

test-images: node_modules/.package-lock.json images ## Run the engines' tests inside the images
	@scripts/images/test.sh

e2e: node_modules/.package-lock.json ## Install the chart on kind or a bare node, and test it
	@$(tools) exec test/e2e/run.sh
