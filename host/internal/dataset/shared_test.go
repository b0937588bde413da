//go:build shared

package dataset

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPublicSeries(t *testing.T) {
	folder := filepath.Join(cmp.Or(os.Getenv("LIGHTLOOP_DATA"), "../../../../shared/data"), "series")
	for _, c := range []struct {
		file, first string
		rows        int
		said        string
	}{
		{"santafe_laser.txt", "86", 10093, ""},
		{"santafe_laser.npy", "86", 10093, ""},
		{"monthly-sunspots.csv", "58", 2820, "to 1983-12 in steps of 1 month"},
		{"beijing_pm25.csv", "NaN -21 -11 1021 1.79 0 0", 43824, "to 2014-12-31 23:00 in steps of 1 h"},
		{"nyc_taxi.csv", "10844", 10320, "30 min"},
		{"machine_temperature_system_failure.csv", "73.96732207", 22695, "12 repeated times, 1 backward step"},
		{"household_power.txt", "4.216 0.418 234.84 18.4 0 1 17", 15922, "line 15924, which is cut off"},
		{"AirQualityUCI.csv", "2.6 1360 150 11.9 1046 166 1056 113 1692 1268 13.6 48.9 0.7578", 9357, "give --missing -200"},
		{"DS1052E.csv", "1.72 9.92", 8192, "steps of 2e-09"},
		{"DS1054Z-A.csv", "3.28 0.96 -0.16 0", 1200, ""},
	} {
		r, err := read(filepath.Join(folder, c.file), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if len(r.rows) != c.rows || r.rows[0] != c.first || !strings.Contains(r.summary.Short(), c.said) {
			t.Errorf("got the first row %q of %s", r.rows[0], r.summary.Short())
		}
	}
}
