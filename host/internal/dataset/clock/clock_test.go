package clock

import (
	"math/rand/v2"
	"testing"
	"time"
)

// The time package writes each layout; a clock must find the same instant, and write the same text.
func TestAgreesWithTheTimePackage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for layout, order := range map[string]Order{
		time.DateTime: "", time.RFC3339: "", time.RFC1123Z: "", "2006-01-02T15:04:05.000000-0700": "", "20060102150405": "",
		"02/01/2006 15.04.05": DayFirst, "01/02/2006 03:04:05 PM": MonthFirst, "15:04:05 02.01.2006": DayFirst, "January 02, 2006 15:04:05": "",
	} {
		c := New(order)
		at := time.Date(1890, 1, 1, 0, 0, 0, 0, time.FixedZone("", -12600))
		for range 2000 {
			at = at.Add(time.Duration(random.Int64N(1 << (30 + random.IntN(25)))))
			text := at.Format(layout)
			want, err := time.Parse(layout, text)
			s := c.Parse([]byte(text))
			if back := c.Append(nil, Unpack(s.Pack(nil))); err != nil || s.whole != want.Unix() || string(back) != text {
				t.Fatalf("%q: got second %d and %q, want %d (%v)", text, s.whole, back, want.Unix(), err)
			}
		}
	}
}

func TestNotTimes(t *testing.T) {
	for _, text := range []string{"", "12", "1 2 2024", "1,2,2024", "1.2.3", "2024-13-01", "2023-02-29", "12:61", "pm2.5", "CH1", "May", "1-2", "192.168.0.1", "Room 10:30"} {
		if date, timeOfDay := Shape([]byte(text)); date || timeOfDay {
			t.Errorf("%q was taken as a time", text)
		}
	}
}

// Whatever a clock reads, it must write as a text that it reads as the same time.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"2024-01-31T10:00:00.5+05:30", "Mon Jan 15 23:58:00 2024", "1/2/03 4:05 pm", "18.00.00", "2023Q4", "20240131:2210"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, order := range Orders {
			c := New(order)
			s := c.Parse([]byte(text))
			if !s.Known() {
				continue
			}
			c.Append(nil, c.After(s, Step{Size: 90}, 1000))
			if s.wall().Truncate(time.Minute).Equal(s.wall().Truncate(24*time.Hour)) || s.wall().Year() > 9999 {
				continue // 24:00 may pass the end of what the layout can write
			}
			back := c.Append(nil, s)
			if again := c.Parse(back); !again.Known() || again.Since(s) != 0 {
				t.Fatalf("%q was written as %q, which is %g s away", text, back, again.Since(s))
			}
		}
	})
}
