# Python that is part of the product; the rest is the engine's input.
PYTHON_SOURCES = $(shell git ls-files '*.py' ':!:*testdata/*' ':!:examples/*' ':!:bench/*')

# For "make fuzz": the time for each Go fuzz target, and the number of random programs.
FUZZTIME ?= 1m
PROGRAMS ?= 100000

# CPython 3.13.0, whose own tests "make conformance" runs.
PYTHON ?= $(firstword $(KRAIT_ORACLE) $(wildcard $(HOME)/.pyenv/versions/3.13.0/bin/python3) python3.13)

.PHONY: pgo dist conformance conformance-slice build test test-native test-arm64 test-runtime lint lint-python fuzz

# Without cgo the executable is static, and starts sooner. The experiment speeds up allocation.
RELEASE = CGO_ENABLED=0 GOEXPERIMENT=sizespecializedmalloc

build:
	$(RELEASE) go build -o bin/krait ./cmd/krait
	CGO_ENABLED=0 go build -o bin/krait-bench ./cmd/krait-bench
	GOOS=linux GOARCH=arm64 go build -pgo=off -o bin/krait-arm64 ./cmd/krait

# An archive with a krait that has the standard library inside.
DIST = krait-$(shell go env GOOS)-$(shell go env GOARCH)
dist:
	rm -rf dist/$(DIST) && mkdir -p dist/$(DIST)
	$(RELEASE) go build -o dist/bare ./cmd/krait
	GOOS= GOARCH= go run ./internal/pack/dist dist/bare dist/$(DIST)/krait
	cp -R LICENSE README.md docs examples dist/$(DIST)
	tar -C dist -czf dist/$(DIST).tar.gz $(DIST)

# The profile by which Go's compiler optimises the command. It goes stale slowly.
pgo:
	GOGC=400 go test -trimpath -run '^$$' -bench Workloads -benchtime 1x -o bin/krait.test -cpuprofile cmd/krait/default.pgo .

test:
	go test ./...

# The next three are slow in full. SCRIPTS is a pattern that picks among the script tests.
SCRIPTS ?= .
define test-natively
	$(1) go test -short $(2) -timeout 0 -run '$(SCRIPTS)' .
	$(1) go test -short $(2) ./internal/native ./internal/codegen
endef

test-native:
	$(call test-natively)

test-arm64:
	$(call test-natively,GOOS=linux GOARCH=arm64,-exec qemu-aarch64)

# Native code under the collector's own checks and the race detector.
test-runtime:
	$(call test-natively,,-exec 'env GOGC=1 GODEBUG=gccheckmark=1')
	$(call test-natively,CGO_ENABLED=1,-race)

conformance: build
	$(PYTHON) conformance/run.py language --need 96
	$(PYTHON) conformance/run.py language --need 95.5 --engine 'bin/krait --jit=always'
	$(PYTHON) conformance/run.py format --need 98
	$(PYTHON) conformance/run.py compiler --need 90
	$(PYTHON) conformance/run.py library --need 93
	$(PYTHON) conformance/run.py tooling --need 88

# A few quick modules that pass in full.
conformance-slice: build
	$(PYTHON) conformance/run.py language --need 100 $(addprefix --only test_,grammar patma print with) --misses
	$(PYTHON) conformance/run.py library --need 100 $(addprefix --only test_,fileio glob memoryio posixpath) --misses

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change:" $$unformatted; exit 1; }
	GOARCH=amd64 go vet ./...
	GOARCH=arm64 go vet ./...
	cd bench/embedding && go vet .
	golangci-lint run ./...

lint-python:
	ruff check --no-cache --ignore SIM905 --target-version py313 $(PYTHON_SOURCES)
	for source in $(PYTHON_SOURCES); do mypy --python-version 3.13 --cache-dir /dev/null --disallow-untyped-defs $$source || exit 1; done

fuzz:
	go build -o bin/krait-fuzz ./cmd/krait-fuzz
	GOOS=linux GOARCH=arm64 go build -o bin/krait-fuzz-arm64 ./cmd/krait-fuzz
	bin/krait-fuzz -n $(PROGRAMS) -seed $$(date +%s) $$(python3.13 -c 'import sys; print(sys.executable)') off auto always eager stressed
	bin/krait-fuzz -n $$(($(PROGRAMS) / 20)) -seed $$(date +%s) off $(foreach tier,always eager stressed,'qemu-aarch64 bin/krait-fuzz-arm64 -serve $(tier)')
	go test ./internal/codegen -run TestRandomPrograms -timeout 0 -programs $(PROGRAMS) -seed $$(date +%s)
	@for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test $$package -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) || exit 1; \
		done; \
	done
