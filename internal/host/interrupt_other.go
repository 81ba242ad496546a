//go:build !linux

package host

// Only Linux lets a program without cgo signal one of its own threads.

func pinThread() int64 { return 0 }

func unpinThread() {}

func breakCall(int64) {}
