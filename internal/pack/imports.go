package pack

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/krait/krait/frontend"
	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/parser"
	"github.com/krait/krait/internal/modules/csizes"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/stdlib"
)

// Application is a script with what is needed to follow its imports.
type Application struct {
	Script string
	// Includes are files and folders of data, and the names of modules that are imported dynamically.
	Includes []string
	// Path is where modules are looked for, but for the library, which comes after the first entry.
	Path      []string
	Library   fs.FS
	IsBuiltin func(module string) bool
	// Decode decodes source in an encoding that the parser does not know itself.
	Decode func(source []byte, encoding string) (string, error)
	// Warn is told of each missing module that the program may never import.
	Warn func(message string)
}

// AddApplication adds a script and each top-level module or package that it leads to, whole.
func (c Contents) AddApplication(app Application) error {
	f := follower{Application: app, contents: c, visited: map[string]bool{}, reported: map[string]bool{}, located: map[file]string{}}
	for _, folder := range app.Path {
		f.roots = append(f.roots, os.DirFS(folder))
	}
	script := file{os.DirFS(filepath.Dir(app.Script)), filepath.Base(app.Script)}
	c[Script] = script
	f.follow(script, "", true, false)
	for _, include := range app.Includes {
		if _, err := os.Stat(include); err == nil {
			f.addData(include)
		} else {
			f.require(include, site{"--include", true, false}, false)
		}
	}
	return errors.Join(f.problems...)
}

type follower struct {
	Application
	contents Contents
	roots    []fs.FS
	visited  map[string]bool // whether each module that has been followed was certain
	reported map[string]bool // the same for each problem
	located  map[file]string
	problems []error
}

// site is where an import statement is.
type site struct {
	where string
	// certain says that the statement runs whenever the script does, with nothing to catch a failure.
	certain   bool
	inLibrary bool
}

// addData adds a file or a folder at its place beside the script or, if it is elsewhere, under its own name.
func (f *follower) addData(given string) {
	source, _ := filepath.Abs(given) // it exists, so neither of these fails
	beside, _ := filepath.Abs(filepath.Dir(f.Script))
	name, err := filepath.Rel(beside, source)
	if err != nil || !filepath.IsLocal(name) {
		name = filepath.Base(source)
	}
	f.note(f.contents.addTree(os.DirFS(filepath.Dir(source)), filepath.Base(source), path.Join(App, filepath.ToSlash(name))))
	if path.Ext(name) == ".py" {
		f.follow(file{os.DirFS(filepath.Dir(source)), filepath.Base(source)}, "", false, false)
	}
}

func (f *follower) note(err error) {
	if err != nil {
		f.problems = append(f.problems, err)
	}
}

// follow follows the imports of a source file in a package.
func (f *follower) follow(source file, pkg string, certain, inLibrary bool) {
	text, err := fs.ReadFile(source.from, source.name)
	var tree ast.Mod
	if err == nil {
		tree, err = frontend.Parse(text, frontend.Options{Options: parser.Options{File: source.name, Decode: f.Decode}})
	}
	if err != nil {
		f.report(site{source.name, certain, inLibrary}, err.Error())
		return
	}
	for _, top := range tree.(*ast.Module).Body {
		eachStatement(reflect.ValueOf(top), func(statement ast.Stmt) {
			at := site{source.name, certain && statement == top, inLibrary}
			if inLibrary && !at.certain {
				return // the library is packed whole, so only what it cannot do without matters
			}
			switch s := statement.(type) {
			case *ast.Import:
				for _, alias := range s.Names {
					f.require(alias.Name, at, false)
				}
			case *ast.ImportFrom:
				module := absolute(s, pkg)
				if module == "" || module == "ctypes" && onlyMeasures(s.Names) || !f.require(module, at, false) {
					return
				}
				for _, alias := range s.Names {
					f.require(module+"."+alias.Name, at, true)
				}
			}
		})
	}
}

// onlyMeasures reports whether an import from ctypes is one that krait serves without that module.
func onlyMeasures(aliases []*ast.Alias) bool {
	var names []object.Value
	for _, alias := range aliases {
		names = append(names, object.String(alias.Name))
	}
	return csizes.Covers(object.TupleOf(names...).Tuple())
}

// eachStatement visits the statements at and within a node. Only lists of nodes can hold any.
func eachStatement(node reflect.Value, visit func(ast.Stmt)) {
	if node.Kind() == reflect.Interface {
		node = node.Elem()
	}
	if node.Kind() != reflect.Pointer || node.IsNil() {
		return
	}
	if statement, ok := node.Interface().(ast.Stmt); ok {
		visit(statement)
	}
	for _, field := range node.Elem().Fields() {
		if field.Kind() == reflect.Slice && field.Type() != reflect.TypeFor[[]ast.Expr]() {
			for i := range field.Len() {
				eachStatement(field.Index(i), visit)
			}
		}
	}
}

// absolute returns the module that a statement in a package imports from, or "" if there is none.
func absolute(s *ast.ImportFrom, pkg string) string {
	if s.Level == 0 {
		return s.Module
	}
	parts := strings.Split(pkg, ".")
	if pkg == "" || s.Level > len(parts) {
		return ""
	}
	return strings.TrimSuffix(strings.Join(parts[:len(parts)+1-s.Level], ".")+"."+s.Module, ".")
}

// withoutFile lists the modules that every program has under names that no file bears.
var withoutFile = []string{"__main__", "_frozen_importlib", "_frozen_importlib_external"}

// require follows a module and its packages, and reports whether it is there. mayBeMember says that
// the name may be a package's attribute instead.
func (f *follower) require(module string, at site, mayBeMember bool) bool {
	parts := strings.Split(module, ".")
	if f.IsBuiltin(parts[0]) || slices.Contains(withoutFile, parts[0]) {
		return true
	}
	root, inLibrary := f.rootOf(parts[0])
	for i := range parts {
		name, stem := strings.Join(parts[:i+1], "."), path.Join(parts[:i+1]...)
		found := f.locate(root, stem)
		switch {
		case found == "" && i > 0 && (mayBeMember || inLibrary):
			return false
		case found == "" && stdlib.Has(name):
			f.report(at, "krait does not have the module "+name)
			return false
		case found == "":
			f.report(at, "no module named "+name)
			return false
		case isExtension(found):
			f.report(at, name+" is a C extension, which krait cannot load")
			return false
		}
		isPackage := found == stem || path.Dir(found) == stem
		if wasCertain, seen := f.visited[name]; !seen || at.certain && !wasCertain {
			f.visited[name] = at.certain
			if i == 0 && !seen && !inLibrary {
				f.addTopLevel(root, name, found)
			}
			if path.Ext(found) == ".py" {
				f.follow(file{root, found}, strings.ReplaceAll(strings.TrimPrefix(path.Dir(found), "."), "/", "."), at.certain, inLibrary)
			}
		}
		if !isPackage {
			break // what follows, as in os.path, is the module's own doing
		}
	}
	return true
}

func (f *follower) report(at site, problem string) {
	message := at.where + ": " + problem
	if wasCertain, seen := f.reported[problem]; seen && (wasCertain || !at.certain) {
		return
	}
	if f.reported[problem] = at.certain; at.certain {
		f.note(errors.New(message))
	} else {
		f.Warn(message)
	}
}

// rootOf returns where a top-level module is, and whether that is the library.
func (f *follower) rootOf(module string) (fs.FS, bool) {
	namespace := f.Library
	for i, root := range slices.Insert(slices.Clone(f.roots), 1, f.Library) {
		if found := f.locate(root, module); found == module && namespace == f.Library {
			namespace = root
		} else if found != "" && found != module {
			return root, i == 1
		}
	}
	return namespace, namespace == f.Library
}

// locate returns the file of a module, the folder of a namespace package, or "".
func (f *follower) locate(root fs.FS, stem string) string {
	found, known := f.located[file{root, stem}]
	if !known {
		found = search(root, stem)
		f.located[file{root, stem}] = found
	}
	return found
}

func search(root fs.FS, stem string) string {
	for _, name := range [...]string{stem + "/__init__.py", stem + ".py", stem + ".pyc"} {
		if _, err := fs.Stat(root, name); err == nil {
			return name
		}
	}
	matches, _ := fs.Glob(root, stem+".*") // a name that is no pattern matches nothing
	if i := slices.IndexFunc(matches, isExtension); i >= 0 {
		return matches[i]
	}
	if info, err := fs.Stat(root, stem); err == nil && info.IsDir() {
		return stem
	}
	return ""
}

// addTopLevel adds a module or a package, with the metadata in which it may look up its version.
func (f *follower) addTopLevel(root fs.FS, name, found string) {
	metadata, _ := fs.Glob(root, name+"-*.dist-info")
	top, _, _ := strings.Cut(found, "/")
	for _, tree := range append(metadata, top) {
		f.note(f.contents.addTree(root, tree, path.Join(App, tree)))
	}
}
