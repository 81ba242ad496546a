import asyncio
import contextvars

who = contextvars.ContextVar("who", default="main")


async def worker(name, gate):
    who.set(name)
    try:
        return name, await gate, who.get()
    except asyncio.CancelledError as e:
        print(name, "cancelled", e.args, asyncio.current_task().cancelling())
        raise


async def immediate():
    return "eager"


class Stray:
    def __await__(self):
        yield 1


async def main():
    loop = asyncio.get_running_loop()
    gate, never = loop.create_future(), loop.create_future()
    first = asyncio.create_task(worker("first", gate), name="one")
    second = asyncio.create_task(worker("second", never))
    await asyncio.sleep(0)
    print(first.get_name(), first.done(), len(asyncio.all_tasks()), second.cancel("stop"), never.cancelled())
    gate.set_result(5)
    print(await asyncio.gather(first, second, return_exceptions=True), who.get())
    print(asyncio.Task(immediate(), loop=loop, eager_start=True).result())
    failed = loop.create_future()
    failed.set_exception(KeyError)
    for awaitable in (failed, Stray(), asyncio.wait_for(loop.create_future(), 0)):
        try:
            await awaitable
        except Exception as e:
            print(repr(e))
    try:
        gate.set_result(6)
    except asyncio.InvalidStateError as e:
        print(e)


asyncio.run(main())
