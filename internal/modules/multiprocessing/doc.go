// Package multiprocessing is the modules _multiprocessing and _posixshmem.
//
// It is part of the engine's insides and is not offered as an API.
package multiprocessing
