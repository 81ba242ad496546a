//go:build unix && !linux

package time

import "github.com/krait/krait/internal/object"

func addPlatformClocks(*object.Module) {}
