module github.com/krait/krait

go 1.26.0

require (
	github.com/twitchyliquid64/golang-asm v0.15.1
	golang.org/x/arch v0.33.0
	golang.org/x/crypto v0.61.0
	golang.org/x/sys v0.51.0
	golang.org/x/text v0.45.0
)
