package civil

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestCalendarAgreesWithGo(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 50000 {
		seconds := int64(rng.Uint64()) >> (12 + rng.IntN(24))
		got, want := UTC(seconds), time.Unix(seconds, 0).UTC()
		year, week := ISOWeek(got.Year, got.YearDay, got.Weekday)
		wantYear, wantWeek := want.ISOWeek()
		if got.Year != want.Year() || got.Month != int(want.Month()) || got.Day != want.Day() || got.YearDay != want.YearDay() ||
			year != wantYear || week != wantWeek || got.Wall() != seconds {
			t.Fatalf("UTC(%d) = %+v, want %v", seconds, got, want)
		}
	}
}

func TestZoneFromRule(t *testing.T) {
	t.Setenv("TZ", "EST+05EDT,M3.2.0,M11.1.0")
	zone := LocalZone()
	repeated := (&Time{Year: 2014, Month: 11, Day: 2, Hour: 1, Minute: 30}).Wall()
	for fold, want := range map[bool]string{false: "01:30 EDT -0400", true: "01:30 EST -0500"} {
		at := zone.At(zone.Moment(repeated, fold))
		if got := string(at.AppendFormat(nil, "%R %Z %z")); got != want {
			t.Errorf("with fold %v: %s, want %s", fold, got, want)
		}
	}
}
