package bench

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/internal/plot"
	"github.com/lightloop/lightloop/host/internal/sequences"
)

func init() {
	Tasks["digits"] = Task{"Spoken digits as in the paper: 50 draws of 400 words to train and 100 to test", 10, measuredFlags, digits(draws, new(0.0034))}
	Tasks["digits-official"] = Task{"Spoken digits, with takes 0 to 4 as the test", 10, measuredFlags, digits(official, nil)}
	Tasks["digits-speakers"] = Task{"Spoken digits from a speaker never heard, each in turn", 10, measuredFlags, digits(speakers, nil)}
}

// word is a file named digit_speaker_take.wav, as in both AudioMNIST and FSDD.
type word struct {
	path, digit, speaker string
	take                 int
}

// protocol gives the group of each word that it uses, by path, and each run's splits.
type protocol func(words []word, s Setup) (groups map[string]int, runs [][]api.Split, err error)

// draws cuts the first five speakers' words into 20 subsets, each with two takes of every digit from
// every speaker. A draw trains on four subsets and tests on a fifth. The runs share the draws out.
func draws(words []word, s Setup) (map[string]int, [][]api.Split, error) {
	const people, mostSubsets, takes, drawn, count = 5, 20, 2, 5, 50
	first := speakersOf(words)
	first = first[:min(people, len(first))]
	cells := map[string][]string{}
	for _, w := range words {
		if key := w.speaker + "_" + w.digit; slices.Contains(first, w.speaker) {
			cells[key] = append(cells[key], w.path)
		}
	}
	subsets := mostSubsets
	for key, paths := range cells {
		if subsets = min(subsets, len(paths)/takes); subsets < drawn {
			return nil, nil, fmt.Errorf("the draws need %d takes of each digit from each speaker, and %s has %d", drawn*takes, key, len(paths))
		}
	}
	groups, random := map[string]int{}, rand.New(rand.NewPCG(s.Plan.Seed, 4))
	for _, key := range slices.Sorted(maps.Keys(cells)) {
		for i, pick := range random.Perm(len(cells[key]))[:subsets*takes] {
			groups[cells[key][pick]] = i / takes
		}
	}
	runs := make([][]api.Split, s.Runs)
	for draw := range max(count, s.Runs) {
		picks := random.Perm(subsets)
		runs[draw%s.Runs] = append(runs[draw%s.Runs], api.Split{Train: picks[1:drawn], Test: picks[:1]})
	}
	return groups, runs, nil
}

// official is FSDD's own split.
func official(words []word, s Setup) (map[string]int, [][]api.Split, error) {
	const testTakes = 5
	groups := map[string]int{}
	for _, w := range words {
		groups[w.path] = min(w.take/testTakes, 1)
	}
	return groups, slices.Repeat([][]api.Split{{{Train: []int{1}, Test: []int{0}}}}, s.Runs), nil
}

// speakers leaves out one speaker at a time, or a sixth of them where there are more than six.
func speakers(words []word, s Setup) (map[string]int, [][]api.Split, error) {
	names := speakersOf(words)
	folds := min(len(names), 6)
	if folds < 2 {
		return nil, nil, errors.New("the words are all from one speaker, so none can be left out")
	}
	groups, splits := map[string]int{}, make([]api.Split, folds)
	for _, w := range words {
		groups[w.path] = slices.Index(names, w.speaker) % folds
	}
	for fold := range splits {
		splits[fold].Test = []int{fold}
		for step := 1; step < folds; step++ {
			splits[fold].Train = append(splits[fold].Train, (fold+step)%folds)
		}
	}
	return groups, slices.Repeat([][]api.Split{splits}, s.Runs), nil
}

func speakersOf(words []word) []string {
	names := map[string]bool{}
	for _, w := range words {
		names[w.speaker] = true
	}
	return slices.Sorted(maps.Keys(names))
}

// listWords reads FSDD's flat folder and AudioMNIST's folder for each speaker alike.
func listWords(folder string) (words []word, err error) {
	set, err := sequences.Open(folder)
	if err != nil {
		return nil, err
	}
	for _, path := range set.Files {
		parts := strings.Split(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "_")
		last := len(parts) - 1
		if take, err := strconv.Atoi(parts[last]); err == nil && take >= 0 && last >= 2 {
			words = append(words, word{path, parts[0], strings.Join(parts[1:last], "_"), take})
		}
	}
	if len(words) == 0 {
		return nil, fmt.Errorf("%s has no file named like digit_speaker_take.wav", folder)
	}
	return words, nil
}

func digits(arrange protocol, paper *float64) func(context.Context, Setup) (Report, error) {
	return func(ctx context.Context, s Setup) (Report, error) {
		folder, err := s.dataPath("fsdd", "AudioMNIST or the Free Spoken Digit Dataset")
		if err != nil {
			return Report{}, err
		}
		words, err := listWords(folder)
		if err != nil {
			return Report{}, err
		}
		groups, runs, err := arrange(words, s)
		if err != nil {
			return Report{}, err
		}
		scores, unusable, err := scoreSplits(ctx, s, groups, runs)
		if err != nil {
			return Report{}, err
		}
		report, curves := digitsReport(runs, scores)
		report.Paper = paper
		report.Details["words"], report.Details["words_passed_over"] = float64(len(groups)-unusable), float64(unusable)
		if s.Plot == "" {
			return report, nil
		}
		return report, plot.Save(s.Plot, plot.Panel{XLabel: "run", YLabel: "word error rate", Series: curves})
	}
}
