// Package modules lists the built-in modules, each of which is a package below it.
//
// It is part of the engine's insides and is not offered as an API.
package modules

import (
	"github.com/krait/krait/internal/importer"
	"github.com/krait/krait/internal/modules/abc"
	"github.com/krait/krait/internal/modules/array"
	astmod "github.com/krait/krait/internal/modules/ast"
	"github.com/krait/krait/internal/modules/asyncio"
	"github.com/krait/krait/internal/modules/atexit"
	"github.com/krait/krait/internal/modules/binascii"
	"github.com/krait/krait/internal/modules/bisect"
	"github.com/krait/krait/internal/modules/builtins"
	"github.com/krait/krait/internal/modules/bz2"
	"github.com/krait/krait/internal/modules/cmath"
	"github.com/krait/krait/internal/modules/codecs"
	"github.com/krait/krait/internal/modules/collections"
	"github.com/krait/krait/internal/modules/contextvars"
	"github.com/krait/krait/internal/modules/csv"
	"github.com/krait/krait/internal/modules/datetime"
	"github.com/krait/krait/internal/modules/decimal"
	"github.com/krait/krait/internal/modules/elementtree"
	"github.com/krait/krait/internal/modules/faulthandler"
	"github.com/krait/krait/internal/modules/formatter"
	"github.com/krait/krait/internal/modules/functools"
	"github.com/krait/krait/internal/modules/gc"
	"github.com/krait/krait/internal/modules/hashes"
	"github.com/krait/krait/internal/modules/heapq"
	"github.com/krait/krait/internal/modules/io"
	"github.com/krait/krait/internal/modules/itertools"
	"github.com/krait/krait/internal/modules/json"
	"github.com/krait/krait/internal/modules/locale"
	marshalmod "github.com/krait/krait/internal/modules/marshal"
	"github.com/krait/krait/internal/modules/math"
	"github.com/krait/krait/internal/modules/multibyte"
	"github.com/krait/krait/internal/modules/opcode"
	"github.com/krait/krait/internal/modules/operator"
	"github.com/krait/krait/internal/modules/pickle"
	"github.com/krait/krait/internal/modules/pyexpat"
	"github.com/krait/krait/internal/modules/queue"
	"github.com/krait/krait/internal/modules/random"
	"github.com/krait/krait/internal/modules/regex"
	"github.com/krait/krait/internal/modules/signal"
	"github.com/krait/krait/internal/modules/statistics"
	"github.com/krait/krait/internal/modules/structs"
	"github.com/krait/krait/internal/modules/suggestions"
	symtablemod "github.com/krait/krait/internal/modules/symtable"
	"github.com/krait/krait/internal/modules/sys"
	"github.com/krait/krait/internal/modules/thread"
	"github.com/krait/krait/internal/modules/time"
	"github.com/krait/krait/internal/modules/tokenize"
	"github.com/krait/krait/internal/modules/typing"
	"github.com/krait/krait/internal/modules/unicodedata"
	"github.com/krait/krait/internal/modules/warnings"
	"github.com/krait/krait/internal/modules/weakref"
	"github.com/krait/krait/internal/modules/zlib"
	"github.com/krait/krait/internal/object"
)

// Entry is a built-in module.
type Entry struct {
	Name string
	// Init fills a new module, at its first import in each engine.
	Init func(*object.Thread, *object.Module) error
}

// Table lists the built-in modules, sorted by name.
var Table = []Entry{
	{"_abc", abc.Init},
	{"_ast", astmod.Init},
	{"_asyncio", asyncio.Init},
	{"_bz2", bz2.Init},
	{"_bisect", bisect.Init},
	{"_blake2", hashes.InitBlake2},
	{"_codecs", codecs.Init},
	{"_codecs_cn", multibyte.InitRegion},
	{"_codecs_jp", multibyte.InitRegion},
	{"_codecs_kr", multibyte.InitRegion},
	{"_codecs_tw", multibyte.InitRegion},
	{"_collections", collections.Init},
	{"_contextvars", contextvars.Init},
	{"_csv", csv.Init},
	{"_datetime", datetime.Init},
	{"_decimal", decimal.Init},
	{"_elementtree", elementtree.Init},
	{"_functools", functools.Init},
	{"_hashlib", hashes.InitHashlib},
	{"_heapq", heapq.Init},
	{"_imp", importer.InitImp},
	{"_io", io.Init},
	{"_json", json.Init},
	{"_locale", locale.Init},
	{"_md5", hashes.InitFamily},
	{"_multibytecodec", multibyte.Init},
	{"_opcode", opcode.Init},
	{"_operator", operator.Init},
	{"_queue", queue.Init},
	{"_pickle", pickle.Init},
	{"_random", random.Init},
	{"_sha1", hashes.InitFamily},
	{"_sha2", hashes.InitFamily},
	{"_sha3", hashes.InitFamily},
	{"_signal", signal.Init},
	{"_sre", regex.Init},
	{"_statistics", statistics.Init},
	{"_string", formatter.Init},
	{"_struct", structs.Init},
	{"_suggestions", suggestions.Init},
	{"_symtable", symtablemod.Init},
	{"_thread", thread.Init},
	{"_tokenize", tokenize.Init},
	{"_typing", typing.Init},
	{"_warnings", warnings.Init},
	{"_weakref", weakref.Init},
	{"array", array.Init},
	{"atexit", atexit.Init},
	{"binascii", binascii.Init},
	{"builtins", builtins.Init},
	{"cmath", cmath.Init},
	{"faulthandler", faulthandler.Init},
	{"gc", gc.Init},
	{"itertools", itertools.Init},
	{"marshal", marshalmod.Init},
	{"math", math.Init},
	{"pyexpat", pyexpat.Init},
	{"sys", sys.Init},
	{"time", time.Init},
	{"unicodedata", unicodedata.Init},
	{"zlib", zlib.Init},
}
