package job

import (
	"context"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
)

type observation struct {
	immediate
	design reservoir.Design
	stream *reservoir.Stream
	drive  func(rows []float64) []float32
	reset  func()

	rows    []float64
	states  []byte
	buffers promise
}

// States opens a job that answers each row with the loop's states.
func (s *Service) States(_ context.Context, request api.States) (Job, error) {
	o := new(observation)
	var err error
	if request.Model != "" {
		err = o.underModel(s, request.Model)
	} else {
		err = o.underPlan(request.Plan, request.Inputs)
	}
	if err != nil {
		return nil, err
	}
	o.stream, err = s.Loop.Open(o.design)
	return o, err
}

func (o *observation) underModel(s *Service, name string) error {
	m, err := s.loadSeries(name)
	if err != nil {
		return err
	}
	encoder := series.NewEncoder(m.Series)
	o.design, o.reset = m.Design(), encoder.Reset
	o.drive = func(rows []float64) []float32 {
		encoder.Encode(rows, o.design.Channels())
		return encoder.Drive()
	}
	return nil
}

func (o *observation) underPlan(plan api.Plan, inputs int) (err error) {
	if inputs < 1 || inputs > api.MaxInputs {
		return api.Errorf(api.Invalid, "there are %d inputs; use 1 to %d", inputs, api.MaxInputs)
	}
	if o.design, err = drawDesign(plan, inputs); err != nil {
		return err
	}
	o.drive, o.reset = series.NewExplorer(o.design).Drive, func() {}
	return nil
}

func (o *observation) Feed(ctx context.Context, chunk api.Chunk) (api.Answers, error) {
	rows, width, err := measure(chunk, 2*o.design.Nodes, o.design.Channels())
	if err == nil {
		err = o.buffers.hold(rows * (width + o.design.Nodes/8)) // a state takes only two bytes
	}
	if err != nil {
		return api.Answers{}, err
	}
	if chunk.Start {
		o.reset()
		o.stream.Reset()
	}
	o.rows, o.states = chunk.Rows.Values(o.rows), o.states[:0]
	flags := make([]api.Flag, 0, rows)
	err = o.stream.Run(ctx, o.drive(o.rows), func(b reservoir.Block) error {
		flag := api.LockLost
		if b.Locked {
			flag = 0
		}
		flags = append(flags, slices.Repeat([]api.Flag{flag}, b.Rows)...)
		o.states = append(o.states, kernel.Bytes(b.States)...)
		return nil
	})
	return api.Answers{Values: &api.Array{Type: "int16", Shape: []int{rows, o.design.Nodes}, Data: o.states}, Flags: flags}, err
}

func (o *observation) Close() { o.buffers.release() }
