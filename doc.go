// Package krait is Python 3.13 in pure Go, with a compiler to native code.
//
// It exports nothing yet: the command in cmd/krait is the way to run it.
package krait
