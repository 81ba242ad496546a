"""The module datetime."""
import pickle
from datetime import *


def show(*sources):
    for source in sources:
        try:
            result = repr(eval(source))
        except Exception as e:
            result = f"{type(e).__name__}: {e}"
        print(source, "->", result)


class Summer(tzinfo):
    def utcoffset(self, dt):
        return timedelta(hours=1) + self.dst(dt)

    def dst(self, dt):
        return timedelta(hours=4 <= dt.month <= 10)

    def tzname(self, dt):
        return "100%"


class Day(date):
    pass


noon = datetime(2024, 2, 29, 12, 30, 0, 1500, timezone(-timedelta(hours=3, minutes=30)))
span = timedelta(weeks=1.5, hours=-1, microseconds=2.5)
show(
    "(span, str(span), str(-span), span.total_seconds())", "(span * 0.3, span / 7, span // 7, span / timedelta(1), divmod(span, timedelta(1)))",
    "timedelta.max - timedelta.max // 3", "timedelta.max * 2", "timedelta('1')",
    "(noon + span, noon - datetime(1, 1, 1, tzinfo=UTC), noon.timestamp())", "(str(noon), noon.isoformat('_', 'minutes'), noon.ctime())",
    "(noon.isocalendar(), noon.utctimetuple(), noon.timetz())", "f'{(noon + 9 * span).astimezone(Summer()):%F %T.%f %z %:z %Z}'",
    "len({noon, noon.astimezone(UTC)})", "noon < noon.replace(tzinfo=None)", "noon.date() == noon", "noon.replace(year=2023)",
    "datetime.fromtimestamp(-0.0000015, UTC)", "Day.fromordinal(60) + span", "date.max + span", "date.fromisocalendar(2020, 53, 7)",
    "[datetime.fromisoformat(s) for s in ('20240229', '2024-W09-4T01', '2024-02-29 01:02:03,45Z', '2024W094T0102-0130')]",
    "time.fromisoformat('1:30')", "datetime.strptime('29 Feb 2024', '%d %b %Y')",
    "pickle.loads(pickle.dumps([noon.replace(fold=1), noon.date(), time(1, fold=1), span]))",
)
