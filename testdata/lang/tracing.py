import sys

events = []


def tracer(frame, event, arg):
    detail = arg[0].__name__ if event == "exception" else arg
    events.append((frame.f_code.co_name, frame.f_lineno - frame.f_code.co_firstlineno, event, detail))
    return tracer


def show():
    print(*events, sep="\n")
    events.clear()


def items(n):
    for i in range(n):
        if i:
            pass
        yield i


def fail():
    raise KeyError


def work():
    total = sum(items(2))
    try:
        fail()
    except KeyError:
        total += 1
    finally:
        total *= 2
    while total: total -= 2
    return total


sys.settrace(tracer)
work()
sys.settrace(None)
show()


# Tracing starts in the middle of a hot loop, inside a small callee, and later stops.
def step(i):
    if i == 2500:
        sys._getframe(1).f_trace = tracer
        sys.settrace(tracer)
    elif i == 2501:
        sys.settrace(None)
    return i


def hot():
    total = 0
    for i in range(5000):
        total += step(i)
    return total


print(hot())
show()


def profiler(frame, event, arg):
    events.append((frame.f_code.co_name, event, arg.__name__ if event.startswith("c_") else arg))


def calls():
    try:
        [].pop()
    except IndexError:
        return len(list(items(1)))


sys.setprofile(profiler)
calls()
sys.setprofile(None)
show()


# A debugger skips a line, leaves a loop, and changes a variable.
def debugged(x=1):
    x += 10
    for x in range(x, 9):
        x += 100
    return x


def debugger(frame, event, arg):
    first = frame.f_code.co_firstlineno
    if event == "line" and frame.f_lineno == first + 1:
        try:
            frame.f_lineno = first + 3
        except ValueError as e:
            print(e)
        frame.f_lineno = first + 2
    elif event == "line" and frame.f_lineno == first + 3:
        frame.f_locals["x"] *= 7
        frame.f_lineno = first + 4
    return debugger


sys.settrace(debugger)
result = debugged()
sys.settrace(None)
print(result)
