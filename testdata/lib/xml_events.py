from xml.parsers import expat

document = """<?xml version="1.0" standalone="no"?>
<!DOCTYPE r PUBLIC "p" "r.dtd" [
<!ELEMENT r (a, (b | c)*)+>
<!ATTLIST r k (x|y) "x" m CDATA #REQUIRED>
<!NOTATION n SYSTEM "n.bin">
<!ENTITY in "&#233;<a/>">
<!ENTITY out SYSTEM "out.xml">
]>
<r xmlns="u" xmlns:p="v" p:m="1&amp;"><!-- c --><?pi data?>t&in;&out;&unknown;<![CDATA[<]]></r>"""


def trace(parser, names):
    for name in names:
        setattr(parser, name, lambda *args, name=name: print(name, parser.CurrentLineNumber, args) or 1)
    # An external entity's context is opaque.
    parser.ExternalEntityRefHandler = lambda context, *args: print("external", args) or 1
    parser.Parse(document, True)


parser = expat.ParserCreate(namespace_separator=" ")
trace(parser, [name for name in dir(parser) if name.endswith("Handler") and "Default" not in name])

pieces = []
parser = expat.ParserCreate()
parser.DefaultHandler = pieces.append
parser.Parse(document.encode("utf-16"), True)
print("".join(pieces) == document)

for bad in "", "<a>", "<a></b>", "<a b=1/>", "<a>&#0;</a>", "<a/>x", "<a>\x01</a>", " <?xml version='1.0'?><a/>", "<!-- -- -->":
    try:
        expat.ParserCreate().Parse(bad, True)
    except expat.ExpatError as e:
        print(e.code, e)
