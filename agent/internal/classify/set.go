package classify

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
)

// Spool keeps bytes out of memory. What Read gives is valid until the next call.
type Spool interface {
	Append(data []byte) error
	Read(at int64, count int) ([]byte, error)
	Size() int64
}

// Set is labelled items on a spool.
type Set struct {
	Front   Front
	Classes []string // in the order they first came
	spool   Spool
	entries []entry
}

// entry stands for an item, which is spooled as its frames and then its weights, in float32.
type entry struct {
	at                 int64
	rows, class, group int
}

// NewSet starts an empty one.
func NewSet(front Front, spool Spool) *Set { return &Set{Front: front, spool: spool} }

// Len counts the items.
func (s *Set) Len() int { return len(s.entries) }

// Add keeps an item.
func (s *Set) Add(item Item, label string, group int) error {
	class := slices.Index(s.Classes, label)
	switch {
	case label == "":
		return api.Errorf(api.BadData, "a sequence has no label")
	case len(label) > api.MaxName:
		return api.Errorf(api.Limit, "the label %.40q... is longer than the limit of %d bytes", label, api.MaxName)
	case len(s.entries) == api.MaxSequences:
		return api.Errorf(api.Limit, "there are more than the limit of %d sequences: train on fewer", api.MaxSequences)
	case class < 0 && len(s.Classes) == api.MaxClasses:
		return api.Errorf(api.Limit, "there are more than the limit of %d classes, such as %q and %q: check that these are the labels", api.MaxClasses, s.Classes[0], label)
	case class < 0:
		class, s.Classes = len(s.Classes), append(s.Classes, label)
	}
	s.entries = append(s.entries, entry{s.spool.Size(), len(item.Weights), class, group})
	data, err := binary.Append(nil, binary.LittleEndian, slices.Concat(item.Frames, item.Weights))
	if err != nil {
		return err
	}
	return s.spool.Append(data)
}

// each visits the entries' items in order.
func (s *Set) each(entries []entry, visit func(entry, Item) error) error {
	for _, e := range entries {
		values := make([]float32, e.rows*(s.Front.Channels+1))
		data, err := s.spool.Read(e.at, 4*len(values))
		if err != nil {
			return err
		}
		if _, err := binary.Decode(data, binary.LittleEndian, values); err != nil {
			return err
		}
		frames := len(values) - e.rows
		if err := visit(e, Item{Frames: values[:frames], Weights: values[frames:]}); err != nil {
			return err
		}
	}
	return nil
}

func (s *Set) inGroups(groups []int) []entry {
	return slices.DeleteFunc(slices.Clone(s.entries), func(e entry) bool { return !slices.Contains(groups, e.group) })
}

// check refuses entries that no classifier can be both fitted and judged on.
func (s *Set) check(entries []entry) error {
	if len(s.Classes) == 0 {
		return api.Errorf(api.BadData, "there is no usable sequence to train on")
	}
	if len(s.Classes) == 1 {
		return api.Errorf(api.BadData, "every sequence is of class %q: training needs at least two classes", s.Classes[0])
	}
	for class, count := range s.counts(entries) {
		if count < 2 {
			return api.Errorf(api.BadData, "class %q has %s, and each class needs at least two: add more, or remove the class",
				s.Classes[class], []string{"no example", "only one example"}[count])
		}
	}
	return nil
}

func (s *Set) counts(entries []entry) []int {
	counts := make([]int, len(s.Classes))
	for _, e := range entries {
		counts[e.class]++
	}
	return counts
}

// shuffled orders the entries at random, but so that any leading part has the classes in proportion,
// and has two of each as soon as it can.
func (s *Set) shuffled(entries []entry, seed uint64) []entry {
	entries = slices.Clone(entries)
	rand.New(rand.NewPCG(seed, 3)).Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
	counts, seen := s.counts(entries), make([]int, len(s.Classes))
	places := make(map[int64]float64, len(entries))
	for _, e := range entries {
		places[e.at] = math.Max(float64(seen[e.class]-1), 0) / float64(counts[e.class])
		seen[e.class]++
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(places[a.at], places[b.at]) })
	return entries
}

// holdOut sets aside the last fifth of each class, which is at least one unless that is all it has.
func (s *Set) holdOut(entries []entry) (kept, held []entry) {
	keep := s.counts(entries)
	for class, count := range keep {
		keep[class] = max(count-max((count+2)/5, 1), 1)
	}
	for _, e := range entries {
		if keep[e.class]--; keep[e.class] >= 0 {
			kept = append(kept, e)
		} else {
			held = append(held, e)
		}
	}
	return kept, held
}
