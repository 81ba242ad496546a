module github.com/krait/krait/bench/embedding

go 1.26.0

require (
	github.com/go-python/gpython v0.2.0
	github.com/krait/krait v0.0.0
	go.starlark.net v0.0.0-20261021141710-4f4267fb140d
)

require (
	github.com/twitchyliquid64/golang-asm v0.15.1 // indirect
	golang.org/x/arch v0.33.0 // indirect
	golang.org/x/crypto v0.61.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
)

replace github.com/krait/krait => ../..
