"""The module xml.etree.ElementTree, on its accelerator."""
import copy
import gc
import io
import pickle
import random
import warnings
import weakref
import xml.etree.ElementTree as ET
from xml.etree.ElementTree import XML, Element, SubElement, TreeBuilder, XMLParser

warnings.simplefilter("error")
DOC = '<r xmlns:n="u" a="1">one<x>two</x>three<!--c-->four<n:y n:b="é"><x/>five</n:y><?p q?>six<x k="v"/></r>'


def plain(v):
    if isinstance(v, Element):
        return ET.tostring(v, encoding="unicode")
    return type(v)(map(plain, v)) if type(v) in (list, tuple) else v


def show(*sources):
    global e
    for source in sources:
        e = XML(DOC)
        try:
            result = repr(plain(eval(source)))
        except Exception as error:
            result = f"{type(error).__name__}: {error} {getattr(error, '__dict__', '') or ''}"
        print(source, "->", result)


class Node(Element):
    pass


class Recorder:
    def __init__(self):
        self.calls = []

    def __getattr__(self, name):
        return lambda *args: self.calls if name == "close" else self.calls.append((name, *args))


def parse(*chunks, entity=(), **options):
    parser = XMLParser(**options)
    parser.entity.update(entity)
    for chunk in chunks:
        parser.feed(chunk)
    return parser.close()


def built(*calls, **options):
    builder = TreeBuilder(**options)
    for name, *args in calls:
        getattr(builder, name)(*args)
    return builder.close()


def shares_its_children(twin):
    return twin[0][0] is twin[1], twin[1] is not e[0], twin[0].attrib is twin[2], twin[2] is not e.attrib


EXTERNAL = '<!DOCTYPE a SYSTEM "s">\n<a>x&who;y</a>'
show(
    "type(Element.find).__name__, e.tag, e.attrib, e.text, e.tail, len(e), e[-1], e[::-2], list(reversed(e))",
    "Element('a', {'x': '1'}, y='2'), Element('a', attrib={'x': '1'}, x='2'), SubElement(e, 'z', k='v'), e[3]",
    "Element()", "Element(tag='a')", "Element('a', None)", "Element('a', attrib=[])", "SubElement(e)", "SubElement(1, 'a')",
    "e.get('a'), e.get('b', 2), e.set('b', '3'), e.keys(), e.items(), e.clear(), e, e.makeelement('m', {'k': 'v'})",
    "e[3]", "e['a']", "e[2**70]", "e.__setitem__(3, e)", "e.__setitem__(0, 1)", "e.__setitem__(slice(0, 3, 2), [])",
    "e.__setitem__(slice(1), 1)", "e.append(1)", "e.insert(0, None)", "e.extend([1])", "e.remove(Element('x'))", "bool(e)",
    "setattr(e, 'other', 1)", "delattr(e, 'text')", "setattr(e, 'attrib', None)", "weakref.ref(e)() is e",
    # Searches.
    "e.find('x'), e.find('z'), e.findall('x'), e.findall('.//x'), e.find('n:y', {'n': 'u'}), e.findall('{*}y'), e.find('{u}y')",
    "e.findtext('x'), e[1].findtext('x'), e.findtext('z', 0), list(e.iterfind('x[@k]')), e.find(b'x')",
    "[x.tag for x in e.iter()], list(e.iter('x')), len(list(e.iter('*'))), list(e.itertext()), list(e[0].itertext())",
    "list(parse(DOC, target=TreeBuilder(insert_comments=True, insert_pis=True)).itertext())",
    # Copies.
    "copy.copy(e)[0] is e[0], copy.deepcopy(e), shares_its_children(copy.deepcopy([e, e[0], e.attrib]))",
    "pickle.loads(pickle.dumps([e, Node('n')])), type(pickle.loads(pickle.dumps(Node('n')))), e[0].__getstate__()",
    "e.__setstate__([])", "e.__setstate__({})", "e.__setstate__({'tag': 'a', '_children': ()})", "e.__setstate__({'other': 1})",
    "e.append(e), copy.deepcopy(e)",
    # Building.
    "built(('data', 'lost'), ('start', 'a', {}), ('data', 'b'), ('data', 'c'), ('comment', 'd'), ('data', 'e'), ('end', 'a'))",
    "built(('end', 'a'))", "built(('start', 'a', {}), ('end', 'a'), ('start', 'b', {}))", "built(('start', 'a', None))", "built()",
    "[type(x).__name__ for x in parse(DOC, target=TreeBuilder(Node)).iter()]", "parse(DOC, target=TreeBuilder(lambda *_: 1))",
    "parse(DOC, target=TreeBuilder(insert_comments=True, insert_pis=True))",
    # Parsing.
    "parse(*DOC), parse(DOC.encode('utf-16')), parse(b'<a>\\x80</a>', encoding='cp1252')",
    "parse('<!DOCTYPE r PUBLIC \"p\" \"s\">', DOC, target=Recorder())", "parse(DOC, target=object())",
    "parse(EXTERNAL, entity={'who': 'me'}), parse(EXTERNAL, entity={'who': 'me'}, target=Recorder())", "parse(EXTERNAL)",
    "parse('<a>\\n</b>')", "parse('<a>')", "parse('<a>\\ud800</a>')", "parse(1)", "parse(b'<a/>', encoding='none')",
    "XMLParser(encoding=1)", "XMLParser(1)", "XMLParser.__new__(XMLParser).close()", "XMLParser().version[:8]",
    "ET.parse(io.StringIO(DOC)).getroot(), ET.parse(io.BytesIO(DOC.encode())).getroot()",
    "[(n, getattr(x, 'text', x)) for n, x in ET.iterparse(io.StringIO(DOC), 'start end comment pi start-ns end-ns'.split())]",
    "ET.XMLPullParser(['middle'])", "ET.XMLPullParser([1])", "ET.XMLPullParser(_parser=XMLParser(target=Recorder()))",
)

# An element's children change as a list's items do.
rng, parent, model = random.Random(1), Element("p"), []
for step in range(3000):
    new = [Element(str(step)) for _ in range(rng.randrange(4))]
    at = rng.randint(-8, 8)
    part = slice(rng.choice([None, at]), rng.choice([None, rng.randint(-8, 8)]), rng.choice([None, None, -1, 2, -3]))
    start, stop, stride = part.indices(len(model))
    if stride == 1 and stop < start:  # where CPython's own assignment damages the children
        continue
    change = rng.choice([
        lambda s: s.extend(new), lambda s: s.insert(at, new[0]), lambda s: s.remove(s[at]), lambda s: s.__delitem__(at),
        lambda s: s.__delitem__(part), lambda s: s.__setitem__(part, new), lambda s: s.__setitem__(at, new[0]), lambda s: s[part],
    ])
    outcomes = []
    for sequence in parent, model:
        try:
            outcomes.append(change(sequence))
        except (IndexError, ValueError) as error:
            outcomes.append(type(error))
    assert outcomes[0] == outcomes[1] and list(parent) == model, step

# A hot walk sees children that are added, and tags that are not plain strs.
class Anything(str):
    def __eq__(self, other):
        return True


root = XML("<r>" + "<x/><y/>" * 2000 + "</r>")
count = 0
for count, node in enumerate(root.iter("x"), 1):
    if count == 1500:
        SubElement(node, "x")
        root[-1].tag = Anything()
print(count, len(root.findall("x")))


# A tree keeps alive what is in it, however deep.
class Mortal(Element):
    def __del__(self):
        print("finalised", self.tag)


root = node = Element("r")
for _ in range(50_000):
    node = SubElement(node, "x")
node.append(Mortal("leaf"))
walk = root.iter("leaf")
del root, node
gc.collect()
print(next(walk).tag)
del walk
gc.collect()
print("end")
