package clock

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// foreignMonths are German, French, Spanish, Italian, Portuguese and Dutch, where they differ from English.
var foreignMonths = [12]string{
	"januar jän jänner janv janvier ene enero gen gennaio janeiro januari",
	"februar févr fév février febrero febbraio fev fevereiro februari",
	"mär mrz märz mars marzo março mrt maart",
	"avr avril abr abril aprile",
	"mai mayo mag maggio maio mei",
	"juni juin junio giu giugno junho",
	"juli juil juillet julio lug luglio julho",
	"aoû août ago agosto augustus",
	"septembre septiembre set settembre setembro",
	"okt oktober octobre octubre ott ottobre out outubro",
	"novembre noviembre novembro",
	"dez dezember déc décembre dic diciembre dicembre dezembro",
}

// rule rewrites what its pattern matches, given the match and its groups.
type rule struct {
	pattern *regexp.Regexp
	write   func(groups []string) string
}

// Compiled on first use, to keep the command's start quick.
var rules = sync.OnceValue(func() []rule {
	months := map[string]string{}
	for i, names := range foreignMonths {
		for name := range strings.FieldsSeq(names) {
			months[name] = time.Month(i + 1).String()[:3]
		}
	}
	first := func(g []string) string { return g[1] }
	return []rule{
		{regexp.MustCompile(`^(.{8,}\d) (?:-|–|to) \d.{3,}$`), first}, // a period goes by its start
		{regexp.MustCompile(`(\d) ?(?:\([\pL /]+\)|\[[\pL_/]+\])$`), first},
		{regexp.MustCompile(`(\d)(?:st|nd|rd|th| Uhr)\b`), first},
		{regexp.MustCompile(`\b(\d\d?)h(\d\d)$`), func(g []string) string { return g[1] + ":" + g[2] }},
		{regexp.MustCompile(`(?i)([ap])\. ?m\.`), func(g []string) string { return g[1] + "m" }},
		{regexp.MustCompile(`(\pL{3,})\.?`), func(g []string) string {
			if month, ok := months[strings.ToLower(g[1])]; ok {
				return month
			}
			return g[1]
		}},
		{regexp.MustCompile(`^((?:19|20)\d\d)-?W([0-5]\d)$`), func(g []string) string { // ISO 8601: week 1 holds 4 January
			fourth := dayOf(g[1], 4)
			return fourth.AddDate(0, 0, 7*(whole(g[2])-1)-int(fourth.Weekday()+6)%7).Format(time.DateOnly)
		}},
		{regexp.MustCompile(`^((?:19|20)\d\d)-([0-2]\d\d|3[0-5]\d|36[0-6])\b`), func(g []string) string {
			return dayOf(g[1], whole(g[2])).Format(time.DateOnly)
		}},
		{regexp.MustCompile(`^(\d{1,4}) days?,? (\d\d?):`), func(g []string) string {
			return strconv.Itoa(24*whole(g[1])+whole(g[2])) + ":"
		}},
	}
})

func whole(digits string) int {
	v, _ := leadingNumber([]byte(digits), maxDigits)
	return v
}

func dayOf(year string, day int) time.Time {
	return time.Date(whole(year), 1, day, 0, 0, 0, 0, time.UTC)
}

func isWordy(r rune) bool { return r >= 'A' && r|0x20 != 'e' }

// respell rewrites the rarer spellings of a time as ones that a layout can hold.
func respell(text string) string {
	figures := 0
	for i := range len(text) {
		if isDigit(text[i]) {
			figures++
		}
	}
	// Most text that is no time stops here: it has few digits, or is a row of numbers.
	isOrdinal := len(text) >= len("2024-366") && text[4] == '-' && isDigit(text[7])
	if len(text) > 2*longest || figures < 2 || !isOrdinal && !strings.Contains(text, " - ") && !strings.ContainsFunc(text, isWordy) {
		return text
	}
	for _, r := range rules() {
		text = r.pattern.ReplaceAllStringFunc(text, func(match string) string {
			if groups := r.pattern.FindStringSubmatch(match); groups != nil {
				return r.write(groups)
			}
			return match
		})
	}
	return text
}
