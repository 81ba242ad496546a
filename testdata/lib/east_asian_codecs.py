"""The stateless East Asian encodings."""
import codecs
import io

text = "a¥日本語ｶ한똠€😀"
for name in "big5 cp932 cp949 cp950 euc_jp euc_kr gb18030 gb2312 gbk johab shift_jis".split():
    data = text.encode(name, "backslashreplace")
    decoder = codecs.getincrementaldecoder(name)()
    bytewise = "".join(decoder.decode(bytes([b])) for b in data)
    assert bytewise == data.decode(name) == io.TextIOWrapper(io.BytesIO(data), name).read()
    assert bytewise == codecs.getreader(name)(io.BytesIO(data)).read()
    print(name, data, ascii(bytewise), ascii(b"\xb0 \xb0".decode(name, "replace")))
for convert in lambda: "a€€".encode("shift_jis"), lambda: b"\x93".decode("shift_jis"), lambda: b"\x93 ".decode("shift_jis"):
    try:
        convert()
    except UnicodeError as e:
        print(e)
