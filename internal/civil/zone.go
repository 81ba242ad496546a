package civil

import (
	"os"
	"strings"
	"time"
)

// Zone is a time zone.
type Zone struct{ location *time.Location }

// LocalZone reads the zone from the environment as it is now. Like C's tzset, and
// unlike time.Local, it also understands a rule such as EST5EDT,M3.2.0,M11.1.0 in TZ.
func LocalZone() Zone {
	if name, ok := os.LookupEnv("TZ"); ok {
		return NamedZone(name)
	}
	return NamedZone("/etc/localtime")
}

// NamedZone returns the zone for a value of TZ.
func NamedZone(name string) Zone {
	name = strings.TrimPrefix(name, ":")
	if location, err := time.LoadLocation(name); err == nil {
		return Zone{location}
	}
	data := zoneFileWithRule(name)
	if strings.HasPrefix(name, "/") {
		data, _ = os.ReadFile(name) // an unreadable file fails below
	}
	if location, err := time.LoadLocationFromTZData(name, data); err == nil {
		return Zone{location}
	}
	return Zone{time.Local}
}

// zoneFileWithRule returns a TZif file that has no transitions but ends in a rule,
// which is the one place where package time reads such rules.
func zoneFileWithRule(rule string) []byte {
	const block = "TZif2" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
		"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" + // no flags, leap seconds or transitions
		"\x00\x00\x00\x01\x00\x00\x00\x04" + "\x00\x00\x00\x00\x00\x00UTC\x00" // one kind of time, and its name
	return []byte(block + block + "\n" + rule + "\n")
}

// Offset returns the seconds east of UTC at a moment.
func (z Zone) Offset(seconds int64) int {
	_, offset := time.Unix(seconds, 0).In(z.location).Zone()
	return offset
}

// At breaks down seconds since the epoch in the zone.
func (z Zone) At(seconds int64) Time {
	moment := time.Unix(seconds, 0).In(z.location)
	name, offset := moment.Zone()
	t := UTC(seconds + int64(offset))
	t.Zone, t.Offset = name, offset
	if moment.IsDST() {
		t.DST = 1
	}
	return t
}

// Moment returns when the zone's clocks read wall, which is as Time.Wall gives it. Around
// a transition it applies the earlier offset, or with fold the later one (PEP 495).
func (z Zone) Moment(wall int64, fold bool) int64 {
	preferred, other := z.Offset(wall-SecondsPerDay), z.Offset(wall+SecondsPerDay)
	if fold {
		preferred, other = other, preferred
	}
	if preferred != other && z.Offset(wall-int64(preferred)) != preferred && z.Offset(wall-int64(other)) == other {
		return wall - int64(other)
	}
	return wall - int64(preferred)
}

// Mktime is C's mktime: where t says whether it is summer time, that is believed.
func (z Zone) Mktime(t *Time) int64 {
	wall := t.Wall()
	moment := z.Moment(wall, false)
	if t.DST < 0 {
		return moment
	}
	const week = 7 * SecondsPerDay
	wanted := min(t.DST, 1)
	for distance := int64(0); distance < 53*week; distance += week {
		for _, near := range [...]int64{moment - distance, moment + distance} {
			if probe := z.At(near); probe.DST == wanted {
				return wall - int64(probe.Offset)
			}
		}
	}
	return moment + int64(z.At(moment).DST-wanted)*3600
}
