package bench

import (
	"fmt"
	"slices"
	"testing"
)

func corpus(people, takes int) (words []word) {
	for i := range people * 10 * takes {
		w := word{digit: fmt.Sprint(i % 10), speaker: fmt.Sprint(i / 10 % people), take: i / 10 / people}
		w.path = fmt.Sprint(w)
		words = append(words, w)
	}
	return words
}

func TestTheDrawsAreThePapers(t *testing.T) {
	words := corpus(6, 50)
	groups, runs, err := draws(words, Setup{Runs: 10})
	if err != nil || len(groups) != 2000 || len(runs) != 10 || len(slices.Concat(runs...)) != 50 {
		t.Fatalf("%d words in %d runs (%v)", len(groups), len(runs), err)
	}
	cells := map[string]int{}
	for _, w := range words {
		if group, used := groups[w.path]; used {
			cells[fmt.Sprint(group, "/", w.speaker, "/", w.digit)]++
		}
	}
	for cell, count := range cells {
		if count != 2 || len(cells) != 20*5*10 {
			t.Fatalf("subset/speaker/digit %s has %d words, among %d such", cell, count, len(cells))
		}
	}
	for _, split := range slices.Concat(runs...) {
		if all := slices.Sorted(slices.Values(slices.Concat(split.Train, split.Test))); len(split.Test) != 1 || len(slices.Compact(all)) != 5 {
			t.Fatalf("a draw is %+v", split)
		}
	}
	if _, _, err := draws(corpus(6, 9), Setup{Runs: 1}); err == nil {
		t.Error("nine takes made five subsets")
	}
}

func TestEachSideOfASplitHasTheRightWords(t *testing.T) {
	words := corpus(6, 8)
	for name, c := range map[string]struct {
		arrange protocol
		splits  int
		tested  func(split int, w word) bool
	}{
		"official": {official, 1, func(_ int, w word) bool { return w.take < 5 }},
		"speakers": {speakers, 6, func(split int, w word) bool { return w.speaker == fmt.Sprint(split) }},
	} {
		groups, runs, err := c.arrange(words, Setup{Runs: 1})
		if err != nil || len(runs[0]) != c.splits {
			t.Fatalf("%s gave %v, %v", name, runs, err)
		}
		for i, split := range runs[0] {
			for _, w := range words {
				if g, want := groups[w.path], c.tested(i, w); slices.Contains(split.Test, g) != want || slices.Contains(split.Train, g) == want {
					t.Fatalf("%s, split %d: %+v is on the wrong side", name, i, w)
				}
			}
		}
	}
}
