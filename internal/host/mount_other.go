//go:build !linux

package host

func openCopy(content []byte, flags int) (int, error) { return openTemporaryCopy(content, flags) }
