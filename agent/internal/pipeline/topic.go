package pipeline

import "strings"

// sensorMark stands in to_topic for the sensor's name.
const sensorMark = "{sensor}"

// isFilter follows section 4.7.1 of MQTT 3.1.1.
func isFilter(filter string) bool {
	levels := strings.Split(filter, "/")
	for i, level := range levels {
		if strings.ContainsAny(level, "+#\x00") && level != "+" && (level != "#" || i < len(levels)-1) {
			return false
		}
	}
	return true
}

// wildcards gives a filter's wildcards as a filter of sensors' names.
func wildcards(filter string) string {
	marks, _ := sensorOf(filter, filter)
	return marks
}

// sensorOf gives the levels of a topic that the filter's wildcards match, joined by slashes.
func sensorOf(filter, topic string) (sensor string, matches bool) {
	pattern, levels := strings.Split(filter, "/"), strings.Split(topic, "/")
	var matched []string
	for i, want := range pattern {
		switch {
		case want == "#":
			return strings.Join(append(matched, levels[i:]...), "/"), true
		case i == len(levels) || want != "+" && want != levels[i]:
			return "", false
		case want == "+":
			matched = append(matched, levels[i])
		}
	}
	return strings.Join(matched, "/"), len(pattern) == len(levels)
}

// overlap reports whether some topic might match both filters. A level that holds a wildcard among
// other text counts as one.
func overlap(a, b string) bool {
	first, second := strings.Split(a, "/"), strings.Split(b, "/")
	if len(first) > len(second) {
		first, second = second, first
	}
	for i, level := range first {
		if both := level + second[i]; strings.Contains(both, "#") {
			return true
		} else if level != second[i] && !strings.Contains(both, "+") {
			return false
		}
	}
	return len(first) == len(second) || second[len(first)] == "#"
}
