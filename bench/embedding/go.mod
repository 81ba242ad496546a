module github.com/krait/krait/bench/embedding

go 1.26.0

require (
	github.com/go-python/gpython v0.2.0
	github.com/krait/krait v0.0.0
	go.starlark.net v0.0.0-20261021141710-4f4267fb140d
)

replace github.com/krait/krait => ../..
