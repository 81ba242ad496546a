import faulthandler
import os
import re

source, sink = os.pipe()


def show():
    text = os.read(source, 4096).decode()
    while "<module>" not in text:
        text += os.read(source, 4096).decode()
    print(re.sub(r'".*"|0x\w+|(?<=Timeout)(?s:.*)(?=<module>)', "_", text))


def inner(all_threads):
    faulthandler.dump_traceback(sink, all_threads)


for all_threads in (False, True):
    inner(all_threads)
    show()
faulthandler.dump_traceback_later(0.001, file=sink)
show()
faulthandler.cancel_dump_traceback_later()
faulthandler.enable(sink)
print(faulthandler.is_enabled(), faulthandler.disable(), faulthandler.is_enabled())
