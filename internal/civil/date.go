// Package civil has the proleptic Gregorian calendar, the local time zone and C's
// strftime, for the modules time and datetime.
//
// It is part of the engine's insides and is not offered as an API.
package civil

// EpochOrdinal is the ordinal of 1970-01-01. That of 0001-01-01 is 1.
const EpochOrdinal = 719163

// SecondsPerDay ignores leap seconds, as Unix time does.
const SecondsPerDay = 24 * 60 * 60

// IsLeap reports whether the year has 366 days.
func IsLeap(year int) bool { return year%4 == 0 && (year%100 != 0 || year%400 == 0) }

// DaysInMonth returns the length of a month, January being 1.
func DaysInMonth(year, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month>>3)&1
	case IsLeap(year):
		return 29
	}
	return 28
}

// The conversions count years from March, which puts the leap day last, and from a
// whole number of 400-year cycles ago, which keeps everything positive.
const (
	cycleDays = 146097
	pastYears = 400 << 30
	pastDays  = cycleDays<<30 + 306
)

// Ordinal returns the number of a day. The day of the month may be out of range.
func Ordinal(year, month, day int) int {
	y, m := uint64(year+pastYears), uint64(month+9)%12
	y -= m / 10
	return int(365*y+y/4-y/100+y/400+(153*m+2)/5) + day - pastDays
}

// FromOrdinal is the inverse of Ordinal.
func FromOrdinal(ordinal int) (year, month, day int) {
	quarters := 4*uint64(ordinal+pastDays-1) + 3
	century, inCentury := quarters/cycleDays, quarters%cycleDays|3
	inYear := inCentury % 1461 / 4
	m := (5*inYear + 2) / 153
	return int(100*century+inCentury/1461+m/10) - pastYears, int((m+2)%12) + 1, int(inYear-(153*m+2)/5) + 1
}

// Weekday returns 0 for a Monday up to 6 for a Sunday.
func Weekday(ordinal int) int { return (ordinal%7 + 13) % 7 }

// ISOWeek returns the ISO year and week of a day given by its year, its day of the year
// counting from 1 and its weekday. A week belongs to the year of its Thursday.
func ISOWeek(year, yearDay, weekday int) (isoYear, week int) {
	length := func(year int) int { return 337 + DaysInMonth(year, 2) }
	thursday := yearDay - weekday + 3
	if thursday < 1 {
		year--
		thursday += length(year)
	} else if thursday > length(year) {
		thursday -= length(year)
		year++
	}
	return year, (thursday + 6) / 7
}

// Time is a broken-down time, with the fields of Python's struct_time.
type Time struct {
	Year, Month, Day     int
	Hour, Minute, Second int
	Weekday, YearDay     int
	DST                  int // 1, 0, or -1 if unknown
	Zone                 string
	Offset               int // seconds east of UTC
}

// UTC breaks down seconds since the epoch.
func UTC(seconds int64) Time {
	days, rest := int(seconds/SecondsPerDay), int(seconds%SecondsPerDay)
	if rest < 0 {
		days, rest = days-1, rest+SecondsPerDay
	}
	ordinal := days + EpochOrdinal
	t := Time{Hour: rest / 3600, Minute: rest / 60 % 60, Second: rest % 60, Weekday: Weekday(ordinal), Zone: "GMT"}
	t.Year, t.Month, t.Day = FromOrdinal(ordinal)
	t.YearDay = ordinal - Ordinal(t.Year, 1, 0)
	return t
}

// Wall returns the seconds since the epoch that the clock reading would be in UTC.
// Fields that are out of range carry over.
func (t *Time) Wall() int64 {
	month := (t.Month%12 + 11) % 12
	days := Ordinal(t.Year+(t.Month-1-month)/12, month+1, t.Day) - EpochOrdinal
	return int64(days*SecondsPerDay + t.Hour*3600 + t.Minute*60 + t.Second)
}
