// Package mmap is the module mmap. A map cannot be resized.
//
// It is part of the engine's insides and is not offered as an API.
package mmap
