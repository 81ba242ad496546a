// Command krait-fuzz runs generated programs on several Python engines, and saves a shrunk
// script for each program on which they disagree.
//
//	krait-fuzz -n 1000 python3.13 off auto always eager stressed 'qemu-aarch64 bin/krait-arm64'
//
// Each argument is one of fuzz.Tiers, or a command that reads a program from standard input.
// The first is the reference.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/krait/krait/internal/fuzz"
)

// batch is how many programs share a process.
const batch = 250

func main() {
	log.SetFlags(0)
	first := flag.Uint64("seed", 1, "the first program's seed")
	count := flag.Int("n", 1000, "how many programs to run")
	most := flag.Int("max", 5, "stop after this many mismatches")
	shrink := flag.Duration("shrink", time.Minute, "how long to shrink each mismatch")
	dir := flag.String("o", "bin/mismatches", "the `folder` for mismatches")
	serve := flag.String("serve", "", "only run standard input, in this `tier`")
	flag.Parse()
	debug.SetGCPercent(800) // the heap is small
	if *serve != "" {
		if err := fuzz.Serve(*serve); err != nil {
			log.Fatal(err)
		}
		return
	}

	var engines []fuzz.Engine
	for _, command := range flag.Args() {
		if _, ok := fuzz.Tiers[command]; ok {
			engines = append(engines, fuzz.Engine{os.Args[0], "-serve", command})
		} else if words := strings.Fields(command); len(words) > 0 {
			engines = append(engines, words)
		}
	}
	if len(engines) < 2 {
		log.Fatal("usage: krait-fuzz [flags] REFERENCE ENGINE...")
	}
	ran, found := 0, 0
	for ran < *count && found < *most {
		n := min(batch, *count-ran)
		mismatches, err := fuzz.Check(engines, *first+uint64(ran), n)
		if err != nil {
			log.Fatal(err)
		}
		ran += n
		for _, m := range mismatches {
			if found++; found <= *most {
				if err := save(m, *shrink, *dir); err != nil {
					log.Fatal(err)
				}
			}
		}
	}
	fmt.Printf("%d programs, %d mismatches\n", ran, found)
	if found > 0 {
		os.Exit(1)
	}
}

func save(m *fuzz.Mismatch, shrink time.Duration, dir string) error {
	if err := m.Shrink(shrink); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	path := filepath.Join(dir, fmt.Sprintf("seed%d.py", m.Seed))
	fmt.Printf("%s: %v differs from %v\n", path, m.Suspect, m.Reference)
	return os.WriteFile(path, []byte(m.Report()), 0o666)
}
