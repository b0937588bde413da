//go:build trial && linux

package trial

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
)

var kills = flag.Int("kills", 50, "times to kill the daemon")

// writer keeps replacing one model. A version is told by its horizon and its nodes.
type writer struct {
	name         string
	acknowledged int // the version that must be there, unless the next replaced it
}

func (w *writer) request(version int) api.Train {
	request := training(w.name, 1+version/50%50)
	request.Horizon = 1 + version%50
	return request
}

func (w *writer) write(t *testing.T, c *client.Client) {
	for {
		_, err := train(t.Context(), c, w.request(w.acknowledged+1), logistic(0.3, 400))
		if _, refused := errors.AsType[*api.Error](err); refused {
			t.Errorf("%s: %v", w.name, err)
		}
		if err != nil {
			return
		}
		w.acknowledged++
	}
}

func (w *writer) verify(t *testing.T, c *client.Client) {
	info, err := c.Model(t.Context(), w.name)
	if w.acknowledged == 0 && api.CodeOf(err) == api.NotFound {
		return
	}
	check(info, err)(t)
	for _, version := range []int{w.acknowledged, w.acknowledged + 1} {
		if want := w.request(version); info.Horizon == want.Horizon && info.Nodes == want.Nodes {
			w.acknowledged = version
			return
		}
	}
	t.Fatalf("%s has horizon %d and %d nodes, and is not version %d or the next", w.name, info.Horizon, info.Nodes, w.acknowledged)
}

func TestKillsLoseNoAcknowledgedModel(t *testing.T) {
	dir, random := shortDir(t), rand.New(rand.NewPCG(1, 1))
	writers := make([]writer, 3)
	for i := range writers {
		writers[i].name = fmt.Sprint("m", i)
	}
	for kill := range *kills {
		d := launch(t, dir, nil, "", "--twin", "digital")
		if kill%10 == 0 { // while it starts, and the first time while it makes its folders
			time.Sleep(time.Duration(random.IntN(8000)) * time.Microsecond)
			d.kill()
			continue
		}
		var writing sync.WaitGroup
		for i := range writers {
			c := d.connect(t)
			writers[i].verify(t, c)
			writing.Go(func() {
				writers[i].write(t, c)
				_ = c.Close()
			})
		}
		time.Sleep(time.Duration(random.IntN(40_000)) * time.Microsecond)
		d.kill()
		writing.Wait()
	}
	c, stored := launch(t, dir, nil, "", "--twin", "digital").connect(t), 0
	for i := range writers {
		writers[i].verify(t, c)
		stored += writers[i].acknowledged
	}
	if t.Logf("%d models were stored between %d kills", stored, *kills); stored == 0 {
		t.Error("so the kills proved nothing")
	}
}
