package accounts

import (
	"os"
	"strconv"
	"strings"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

var (
	userRecord  = structseq.Declare("pwd.struct_passwd", 7, "pw_name", "pw_passwd", "pw_uid", "pw_gid", "pw_gecos", "pw_dir", "pw_shell")
	groupRecord = structseq.Declare("grp.struct_group", 4, "gr_name", "gr_passwd", "gr_gid", "gr_mem")
)

// database is a file with a record on each line.
type database struct {
	path   string
	record *structseq.Struct
	// columns has a letter for each field: s for text, n for a number and l for a list of names.
	columns      string
	prefix, noun string // as in getpwuid
}

// The fields by which a record is found.
const nameField, idField = 0, 2

// InitUsers fills the module pwd.
func InitUsers(_ *object.Thread, m *object.Module) error {
	database{"/etc/passwd", userRecord, "ssnnsss", "getpw", "uid"}.define(m)
	return nil
}

// InitGroups fills the module grp.
func InitGroups(_ *object.Thread, m *object.Module) error {
	database{"/etc/group", groupRecord, "ssnl", "getgr", "gid"}.define(m)
	return nil
}

func (d database) define(m *object.Module) {
	m.Types(d.record.Type)
	m.Functions(
		object.Fn0(d.prefix+"all()", func(*object.Thread) (object.Value, error) { return object.NewList(d.read()...).Value(), nil }),
		object.Fn1(d.prefix+"nam(name)", func(t *object.Thread, name *object.Str) (object.Value, error) {
			if _, err := host.Path(t, name.Value()); err != nil {
				return object.Nil, err
			}
			return d.find(t, nameField, name.Value(), "nam(): name")
		}),
		object.Fn1(d.prefix+d.noun+"(id)", func(t *object.Thread, id object.Value) (object.Value, error) {
			id, err := t.Index(id)
			if err != nil {
				return object.Nil, err
			}
			return d.find(t, idField, id, d.noun+"(): "+d.noun)
		}),
	)
}

func (d database) find(t *object.Thread, field int, key object.Value, subject string) (object.Value, error) {
	for _, record := range d.read() {
		if found, err := t.Equal(d.record.Get(record, field), key); found || err != nil {
			return record, err
		}
	}
	return object.Nil, object.KeyError.Errorf("%s%s not found: %s", d.prefix, subject, t.Show(key))
}

func (d database) read() (records []object.Value) {
	content, _ := os.ReadFile(d.path) // a system without the file has no records
	for line := range strings.Lines(string(content)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), ":")
		if len(fields) != len(d.columns) || line[0] == '#' {
			continue
		}
		values := make([]object.Value, len(fields))
		for i, field := range fields {
			switch d.columns[i] {
			case 'n':
				n, _ := strconv.Atoi(field)
				values[i] = object.Int(n)
			case 'l':
				values[i] = host.DecodeAll(strings.FieldsFunc(field, func(r rune) bool { return r == ',' })).Value()
			default:
				values[i] = host.Decode(field)
			}
		}
		records = append(records, d.record.Make(values...))
	}
	return records
}
