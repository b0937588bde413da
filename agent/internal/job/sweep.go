package job

import (
	"context"
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
	"github.com/lightloop/lightloop/agent/internal/tune"
)

type sweep struct {
	spooled
	service *Service
	request api.Sweep
	points  int
	largest reservoir.Design
	parsed  reservoir.Design // the request's, for the nodes of the last point
}

// Sweep opens a job that scores a grid of designs. It refuses the grid if any point is unfit to run.
func (s *Service) Sweep(_ context.Context, request api.Sweep) (_ Job, err error) {
	w := &sweep{service: s, request: request}
	if w.points, err = request.Points(); err != nil {
		return nil, err
	}
	for point := range w.points {
		d, err := w.design(point)
		if err != nil {
			return nil, err
		}
		if d.Nodes > w.largest.Nodes {
			w.largest = d
		}
	}
	w.spooled, err = s.newSpooled(request.Shape)
	return w, err
}

// design is that of a point, with no mask drawn. The nodes come first, since the default delay follows them.
func (w *sweep) design(point int) (d reservoir.Design, err error) {
	values, nodes := w.request.At(point), w.request.Nodes
	if i := slices.IndexFunc(w.request.Axes, func(a api.Axis) bool { return a.Name == "nodes" }); i >= 0 {
		nodes = whole(values[i])
	}
	if w.parsed.Nodes == 0 || nodes != 0 && nodes != w.parsed.Nodes {
		if w.parsed, err = reservoir.Parse(w.request.Design, nodes); err != nil {
			return d, err
		}
	}
	d = w.parsed
	for i, axis := range w.request.Axes {
		switch v := values[i]; axis.Name {
		case "nodes":
			d.Nodes = nodes
		case "delay":
			d.Delay = whole(v)
		case "gain":
			d.Gain = v
		case "phase":
			d.Phase = v
		case "input_scale":
			d.InputScale = v
		case "node_bias":
			d.NodeBias = v
		default:
			return d, api.Errorf(api.Invalid, "a sweep cannot vary %.40q; use nodes, delay, gain, phase, input_scale or node_bias", axis.Name)
		}
	}
	return d, d.Check()
}

func whole(v float64) int { return int(min(max(math.Round(v), math.MinInt32), math.MaxInt32)) }

func (w *sweep) Finish(ctx context.Context, monitor *Monitor) (api.Result, error) {
	leave, err := w.service.queue.enter(ctx, monitor, tune.Bytes(w.data, w.largest, false))
	if err != nil {
		return api.Result{}, err
	}
	defer leave()
	drawn := func(point int) (reservoir.Design, error) {
		d, err := w.design(point)
		if err != nil {
			return d, err
		}
		return d.Draw(len(w.request.Inputs), w.request.Seed)
	}
	result, err := tune.Sweep(ctx, w.service.Loop, w.data, w.points, drawn, tune.Options{
		Options: series.Options{StatesOnly: w.request.StatesOnly}, Enough: monitor.hurried, Report: monitor.Report,
	})
	return api.Result{Sweep: &result}, err
}
