package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/krait/krait"
	"github.com/krait/krait/internal/engine"
	"github.com/krait/krait/internal/jit"
)

const usage = "usage: krait [option] ... [-c cmd | -m mod | file | -] [arg] ...\n"

const help = `
What to run:
  file         a script, a .pyc file, or a folder or zip with a __main__.py
  -c cmd       the program given as a string
  -m mod       a module, as a script
  -            the program on standard input (the default)

krait's options:
  --jit=MODE   off, auto (the default) or always; also KRAIT_JIT
  --dump=STAGES[:FUNCTION]
               show bytecode, ir, ssa or asm, separated by commas, on standard error
  --jit-report[=FILE]
               after the run, show where the time went and what held native code back:
               on standard error, or in FILE as JSON (.json), a page (.html) or text
  --install-stdlib [ARCHIVE]
               download Python's standard library, or unpack it from a local archive
  --pack SCRIPT -o APP [--include PATH|MODULE] ...
               write one executable with the script, its modules and the library
  -h, --help   show this
  -V, --version

Python's options:
  -b, -bb      warn, or fail, when bytes meet str
  -B           write no .pyc files; also PYTHONDONTWRITEBYTECODE
  -d           set sys.flags.debug; also PYTHONDEBUG
  -E           ignore the PYTHON* environment variables
  -i           go on interactively after the program; also PYTHONINSPECT
  -I           isolate from the user's environment: -E, -P and -s
  -O, -OO      drop assertions, and also docstrings; also PYTHONOPTIMIZE
  -P           do not put the script's folder on sys.path; also PYTHONSAFEPATH
  -q           show no banner
  -R           hash strings at random, whatever PYTHONHASHSEED says
  -s           leave out the user's site-packages; also PYTHONNOUSERSITE
  -S           do not import site
  -u           do not buffer stdout and stderr; also PYTHONUNBUFFERED
  -v           trace imports; also PYTHONVERBOSE
  -W arg       a warning filter; also PYTHONWARNINGS
  -x           skip the script's first line
  -X opt       dev, utf8, importtime, faulthandler, no_debug_ranges, warn_default_encoding,
               int_max_str_digits=N, pycache_prefix=PATH, cpu_count=N
  --check-hash-based-pycs always|default|never

KRAIT_STDLIB names the folder or zip with Python 3.13's standard library.
PYTHONPATH, PYTHONHASHSEED, PYTHONIOENCODING, PYTHONSTARTUP and PYTHONBREAKPOINT work as in CPython.
`

type action int

const (
	runInput action = iota
	runFile
	runCommand
	runModule
	showHelp
	showVersion
	installStdlib
	packScript
)

// command is a command line.
type command struct {
	engine.Options
	action     action
	target     string // the file, the source, the module or the archive
	args       []string
	jit        krait.Option // nil until a mode is chosen
	reportFile string
	// These are -R and -x.
	randomHashes, skipFirstLine bool
	packing
}

// parse reads a command line. Go's flag package cannot: options combine, as in -uc, and end at -c.
func parse(args []string) (*command, error) {
	c := new(command)
	c.OriginalArgs, c.JIT.DumpTo = args, os.Stderr
	rest := args[1:]
	for c.action == runInput && len(rest) > 0 && strings.HasPrefix(rest[0], "-") && rest[0] != "-" {
		option := rest[0]
		if rest = rest[1:]; option == "--" {
			break
		}
		// value returns what is attached to the option or, failing that, the next argument.
		value := func(name, attached string) (string, error) {
			if attached == "" && len(rest) == 0 {
				return "", fmt.Errorf("Argument expected for the %s option", name)
			}
			if attached == "" {
				attached, rest = rest[0], rest[1:]
			}
			return attached, nil
		}
		read := c.shortOptions
		if option[1] == '-' {
			read = c.longOption
		}
		if err := read(option, value); err != nil {
			return nil, err
		}
	}
	switch {
	case c.action == packScript:
		return c, c.parsePack(rest)
	case c.action == runCommand:
		c.args = slices.Concat([]string{"-c"}, rest)
	case c.action == runModule:
		c.args = slices.Concat([]string{"-m"}, rest)
	case len(rest) == 0:
		c.args = []string{""}
	case c.action == installStdlib && c.target == "":
		c.target = rest[0]
	case c.action == runInput:
		if c.args = rest; rest[0] != "-" {
			c.action, c.target = runFile, rest[0]
		}
	}
	return c, nil
}

type valueFunc = func(name, attached string) (string, error)

func (c *command) longOption(option string, value valueFunc) error {
	name, attached, _ := strings.Cut(option, "=")
	switch name {
	case "--help", "--help-all", "--help-env", "--help-xoptions":
		c.action = showHelp
		return nil
	case "--version":
		c.action = showVersion
		return nil
	case "--pack":
		c.action, c.target = packScript, attached
		return nil
	case "--jit-report":
		return c.askForReport(attached)
	case "--install-stdlib":
		c.action, c.target = installStdlib, attached
		return nil
	case "--jit", "--dump", "--check-hash-based-pycs":
	default:
		return fmt.Errorf("unknown option %s", option)
	}
	text, err := value(name, attached)
	switch {
	case err != nil:
	case name == "--jit":
		c.jit, err = jitOption(text)
	case name == "--dump":
		c.JIT.Dump, err = jit.ParseDump(text)
	case text == "always" || text == "default" || text == "never":
		c.CheckHashBasedCaches = text
	default:
		err = errors.New("--check-hash-based-pycs must be one of 'default', 'always', or 'never'")
	}
	return err
}

func jitOption(name string) (krait.Option, error) {
	mode, known := map[string]krait.JITMode{"off": krait.JITOff, "auto": krait.JITAuto, "always": krait.JITAlways}[name]
	if !known {
		return nil, fmt.Errorf("unknown JIT mode %q: use off, auto or always", name)
	}
	return krait.WithJIT(mode), nil
}

// start makes the engine as an embedding program would, except that this one owns its process and
// starts from CPython's settings.
func (c *command) start() (*engine.Engine, error) {
	return engine.New(c.Options, krait.WithArgs(c.args...), c.jit, krait.WithAccess(krait.Files|krait.Processes|krait.Network|krait.Signals))
}

func (c *command) shortOptions(option string, value valueFunc) error {
	counters := map[rune]*int{'b': &c.BytesWarning, 'd': &c.Debug, 'O': &c.Optimize, 'q': &c.Quiet, 'v': &c.Verbose}
	switches := map[rune]*bool{'B': &c.DontWriteBytecode, 'E': &c.IgnoreEnvironment, 'P': &c.SafePath, 's': &c.NoUserSite, 'S': &c.NoSite, 'u': &c.Unbuffered,
		'R': &c.randomHashes, 'x': &c.skipFirstLine}
	for i, letter := range option[1:] {
		switch {
		case counters[letter] != nil:
			*counters[letter]++
		case switches[letter] != nil:
			*switches[letter] = true
		case letter == 'i':
			c.Inspect, c.Interactive = 1, 1
		case letter == 'I':
			c.Isolated, c.IgnoreEnvironment, c.SafePath, c.NoUserSite = true, true, true, true
		case letter == 't': // CPython accepts it, to no effect
		case letter == 'h' || letter == '?':
			c.action = showHelp
		case letter == 'V':
			c.action = showVersion
		case strings.ContainsRune("cmWX", letter):
			text, err := value("-"+string(letter), option[i+2:])
			c.setValued(letter, text)
			return err
		default:
			return fmt.Errorf("Unknown option: -%c", letter)
		}
	}
	return nil
}

func (c *command) setValued(letter rune, text string) {
	switch letter {
	case 'c':
		c.action, c.target = runCommand, text
	case 'm':
		c.action, c.target = runModule, text
	case 'W':
		c.WarnOptions = append(c.WarnOptions, text)
	default:
		c.XOptions = append(c.XOptions, text)
	}
}
