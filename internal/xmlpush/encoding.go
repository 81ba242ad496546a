package xmlpush

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// invalid stands in the decoded text for input that does not decode.
const invalid = 0

// decoder turns the input into UTF-8.
type decoder struct {
	raw        []byte // not yet decoded
	determined bool
	bomSize    int
	order      binary.ByteOrder // for UTF-16
	charset    *[256]rune       // for single-byte encodings
}

// width returns how many bytes of the input r took.
func (d *decoder) width(r rune) int {
	switch {
	case d.order != nil:
		return 2 * utf16.RuneLen(r)
	case d.charset != nil:
		return 1
	}
	return utf8.RuneLen(r)
}

func (p *Parser) decode(data []byte, final bool) {
	if len(p.raw) > 0 || !p.determined {
		data = append(p.raw, data...)
	}
	if p.raw = nil; !p.determined {
		if data = p.determine(data, final); !p.determined {
			p.raw = data
			return
		}
	}
	switch {
	case p.order != nil:
		p.pending, data = appendUTF16(p.pending, data, p.order)
		p.raw = bytes.Clone(data)
	case p.charset != nil:
		for _, b := range data {
			p.pending = utf8.AppendRune(p.pending, max(p.charset[b], invalid))
		}
	default:
		p.pending = append(p.pending, data...)
	}
}

func appendUTF16(out, data []byte, order binary.ByteOrder) (decoded, rest []byte) {
	for ; len(data) >= 2; data = data[2:] {
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) {
			if len(data) < 4 {
				break
			}
			data = data[2:]
			if r = utf16.DecodeRune(r, rune(order.Uint16(data))); r == utf8.RuneError {
				r = invalid
			}
		}
		out = utf8.AppendRune(out, r)
	}
	return out, data
}

// determine settles the encoding, once data is long enough to hold the BOM and
// the XML declaration, and returns data without the BOM.
func (p *Parser) determine(data []byte, final bool) []byte {
	if len(data) < 3 && !final {
		return data
	}
	body, hasBOM := bytes.CutPrefix(data, []byte("\ufeff"))
	if len(data) >= 2 && !hasBOM {
		switch first := binary.BigEndian.Uint16(data); {
		case first == 0xfeff:
			p.order, body = binary.BigEndian, data[2:]
		case first == 0xfffe:
			p.order, body = binary.LittleEndian, data[2:]
		case data[0] == 0:
			p.order = binary.BigEndian
		case data[1] == 0:
			p.order = binary.LittleEndian
		}
	}
	const longestDeclaration = 1024
	head := body[:min(len(body), longestDeclaration)]
	if p.order != nil {
		head, _ = appendUTF16(nil, head, p.order)
	}
	decl, _, complete := strings.Cut(string(head), ">")
	if !complete && !final && len(body) < longestDeclaration && strings.HasPrefix("<?xml", decl[:min(len(decl), 5)]) {
		return data
	}
	p.determined = true
	if p.position.Byte = len(data) - len(body); p.position.Byte > 0 {
		p.position.Column++
	}
	p.bomSize = p.position.Byte
	name := p.Encoding
	if rest, ok := strings.CutPrefix(decl, "<?xml"); ok && name == "" {
		fields, _ := pseudoAttributes(strings.TrimSuffix(rest, "?"))
		for _, f := range fields {
			if f.Name == "encoding" {
				name = f.Value
			}
		}
	}
	if err := p.setEncoding(name); err != nil {
		p.text = decl
		p.failAt(max(strings.Index(decl, name), 0), err)
	}
	return body
}

func (p *Parser) setEncoding(name string) error {
	upper := strings.ToUpper(name)
	wide := upper == "UTF-16" || upper == "UTF-16LE" || upper == "UTF-16BE"
	switch {
	case name == "" || wide && p.order != nil:
	case p.order != nil && p.Encoding != "":
	case wide || p.order != nil:
		return ErrIncorrectEncoding
	case upper == "UTF-8":
	case upper == "ISO-8859-1" || upper == "US-ASCII":
		p.charset = new([256]rune)
		for b := range rune(256) {
			if b < utf8.RuneSelf || upper != "US-ASCII" {
				p.charset[b] = b
			}
		}
	case p.Charset == nil:
		return ErrUnknownEncoding
	default:
		charset, err := p.Charset(name)
		if err != nil {
			return err
		}
		// Markup must be spelled as in ASCII.
		for b := range rune(utf8.RuneSelf) {
			if charset[b] != b && (isNameChar(b) || strings.ContainsRune("\t\n\r !\"#%&'()*+,/;<=>?[]|", b)) {
				return ErrUnknownEncoding
			}
		}
		p.charset = charset
	}
	return nil
}

// pseudoAttributes splits the inside of an XML declaration.
func pseudoAttributes(s string) (fields []Attribute, ok bool) {
	for {
		rest := strings.TrimLeft(s, spaces)
		if rest == "" || len(rest) == len(s) {
			return fields, rest == ""
		}
		name, value, _ := strings.Cut(rest, "=")
		if value = strings.TrimLeft(value, spaces); value == "" || !isQuote(value[0]) {
			return fields, false
		}
		if value, s, ok = strings.Cut(value[1:], value[:1]); !ok {
			return fields, false
		}
		fields = append(fields, Attribute{strings.TrimRight(name, spaces), value})
	}
}

// declaration handles <?xml ...?>.
func (p *Parser) declaration(token string) {
	fields, ok := pseudoAttributes(token[len("<?xml") : len(token)-len("?>")])
	take := func(name string) any {
		if len(fields) == 0 || fields[0].Name != name {
			return nil
		}
		value := fields[0].Value
		fields = fields[1:]
		return value
	}
	version, encoding, standalone := take("version"), take("encoding"), -1
	switch take("standalone") {
	case nil:
	case "yes":
		standalone, p.dtd.standalone = 1, true
	case "no":
		standalone = 0
	default:
		ok = false
	}
	if ok = ok && len(fields) == 0; p.external && (!ok || encoding == nil) {
		p.fail(ErrTextDecl)
	} else if !p.external && (!ok || version == nil) {
		p.failAt(min(len("<?xml "), len(token)-len("?>")), ErrXMLDecl)
	} else if !p.report(XMLDecl, version, encoding, standalone) {
		p.unhandled(token)
	}
}
