// Command dist packs the standard library into a krait, for "make dist".
//
//	dist KRAIT OUTPUT
package main

import (
	"fmt"
	"io/fs"
	"os"

	"github.com/krait/krait/internal/pack"
	"github.com/krait/krait/internal/stdlib"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: dist KRAIT OUTPUT")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func run(krait, output string) error {
	lib, err := stdlib.Find(os.Getenv("KRAIT_STDLIB"), "")
	if err != nil {
		return err
	}
	if _, err := fs.Stat(lib.Files, "LICENSE.txt"); err != nil {
		return fmt.Errorf("the library in %s may not be distributed without its licence: %w", lib.Path, err)
	}
	contents := pack.Contents{}
	if err := contents.AddLibrary(lib.Files); err != nil {
		return err
	}
	return contents.Write(krait, output)
}
