//go:build mqtt && unix

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
)

const anyone = "allow_anonymous true\nset_tcp_nodelay true\n"

// answer is what a pipeline publishes.
type answer struct {
	Sensor     string  `json:"sensor"`
	Sequence   int     `json:"sequence"`
	Prediction float64 `json:"prediction"`
	Flag       string  `json:"flag"`
}

// onBroker gives a working pipeline, and its sensors.
func onBroker(t testing.TB, brokerSettings, settings string) (*broker, *appliance, plant) {
	t.Chdir(t.TempDir())
	m := newBroker(t, anyone+brokerSettings)
	a := boot(t, m.pipeline("tcp")+settings)
	a.train(t, 30, 1)
	a.until(t, working)
	return m, a, m.join(t, nil)
}

func TestMQTTGivesEachSensorItsOwnLoopInEachFormat(t *testing.T) {
	for _, format := range []string{"json", "msgpack", "number"} {
		t.Run(format, func(t *testing.T) {
			_, a, p := onBroker(t, "", "format = '"+format+"'\n")
			rows := map[string][]float64{"a": chaos(0.2, 60), "..": chaos(0.5, 60), "ü \"{sensor}\"": chaos(0.7, 60)}
			for i := range 60 {
				for sensor, x := range rows {
					row := map[string]float64{"x": x[i]}
					p.send(t, sensor, map[string][]byte{"json": got(json.Marshal(row))(t), "msgpack": got(api.Marshal(nil, row))(t), "number": fmt.Append(nil, x[i])}[format])
				}
			}
			predictions := map[string][]float64{}
			for range 180 {
				m := p.next(t)
				sensor, reply := strings.TrimPrefix(m.Topic(), "out/"), answer{}
				switch format {
				case "json":
					must(t, json.Unmarshal(m.Payload(), &reply))
				case "msgpack":
					must(t, api.Unmarshal(m.Payload(), &reply, false))
				default:
					reply = answer{Sensor: sensor, Prediction: got(strconv.ParseFloat(string(m.Payload()), 64))(t)}
				}
				if predictions[sensor] = append(predictions[sensor], reply.Prediction); reply.Sensor != sensor {
					t.Fatalf("%s holds an answer to %q", m.Topic(), reply.Sensor)
				}
			}
			for sensor, x := range rows {
				a.expectPredict(t, x, predictions[sensor])
			}
		})
	}
}

func TestMQTTOverTLSNeedsTheRightAuthorityAndPassword(t *testing.T) {
	t.Chdir(t.TempDir())
	m, secure := secureBroker(t)
	certify(t, "authority")
	must(t, os.WriteFile("password", []byte("wrong horse\n"), 0o600))
	a := boot(t, m.pipeline("tls")+"ca_file = 'authority.crt'\ncert_file = 'good.crt'\nkey_file = 'good.key'\nusername = 'user'\npassword_file = 'password'\n")
	a.train(t, 30, 1)
	a.until(t, func(s api.PipelineStatus) bool { return strings.Contains(s.Problem, "unknown authority") })
	must(t, os.WriteFile("authority.crt", got(os.ReadFile("good.crt"))(t), 0o600))
	a.until(t, func(s api.PipelineStatus) bool { return strings.Contains(s.Problem, "not Authorized") })
	must(t, os.WriteFile("password", []byte(password+"\r\n"), 0o600))
	a.until(t, working)
	p := m.join(t, secure)
	p.send(t, "a", "0.4")
	var reply answer
	must(t, json.Unmarshal(p.next(t).Payload(), &reply))
	if a.expectPredict(t, []float64{0.4}, []float64{reply.Prediction}); a.logged("horse") != "" {
		t.Error("a password is in the log")
	}
}

func TestMQTTCountsEachRowThatItCannotAnswer(t *testing.T) {
	_, a, p := onBroker(t, "", "max_sensors = 1\n")
	for _, payload := range []string{"0.4", "{", `{"y": 1}`, "[1, 2]", strings.Repeat(" ", 20_000) + "1"} {
		p.send(t, "a", payload)
	}
	p.send(t, "b", "0.4")
	a.until(t, func(s api.PipelineStatus) bool {
		return s.Answered == 1 && s.Rejected == 4 && s.Dropped == 1 && strings.Contains(s.Refusal, "max_sensors")
	})

	// A message too large even to receive would otherwise come again with each connection.
	p.send(t, "a", make([]byte, 2<<20))
	a.until(t, func(s api.PipelineStatus) bool { return s.Rejected == 5 && s.Breaks == 1 && working(s) })
	confirm(t, p.Publish("in/a/x", 1, true, "0.5"))
	a.until(t, answered(2))
	a.end(t, syscall.SIGTERM)
	a.start(t)
	a.until(t, func(s api.PipelineStatus) bool { return s.Answered == 2 && s.Repeated == 1 }) // the retained row

	got(0, a.Remove(t.Context(), "m"))(t)
	a.until(t, func(s api.PipelineStatus) bool { return strings.Contains(s.Problem, `"m"`) })
	for range 5000 {
		p.Publish("in/a/x", 0, false, "0.5").Wait()
	}
	a.until(t, func(s api.PipelineStatus) bool { return s.Queued == 4096 && s.Dropped == 1+5000-4096 })
}

// course sends numbered rows of one sensor, and keeps the answers by number.
type course struct {
	x       []float64
	sent    int
	answers map[int]answer
}

func (c *course) send(t *testing.T, p plant, rows int) {
	for range rows {
		p.send(t, "a", fmt.Sprintf(`{"n": %d, "x": %v}`, c.sent+1, c.x[c.sent]))
		c.sent++
	}
}

// collect waits for the answer to a row.
func (c *course) collect(t *testing.T, p plant, number int) {
	for c.answers[number].Sequence == 0 {
		var reply answer
		must(t, json.Unmarshal(p.next(t).Payload(), &reply))
		c.answers[reply.Sequence] = reply
	}
}

func TestMQTTLosesNothingOverOrderlyRestarts(t *testing.T) {
	m, a, p := onBroker(t, "persistence true\n", "sequence = 'n'\n")
	c := course{x: chaos(0.4, 400), answers: map[int]answer{}}
	c.send(t, p, 100)
	a.end(t, syscall.SIGTERM)
	c.send(t, p, 100) // which wait at the broker
	a.start(t)
	c.send(t, p, 100)
	c.collect(t, p, 300)
	m.end(t, syscall.SIGTERM)
	m.start(t)
	p = m.join(t, nil)
	c.send(t, p, 100)
	c.collect(t, p, 400)
	var predictions []float64
	for n := range 400 {
		predictions = append(predictions, c.answers[n+1].Prediction)
	}
	a.expectPredict(t, c.x, predictions)
	a.until(t, func(s api.PipelineStatus) bool { return s.Answered == 400 && s.Lost+s.Dropped == 0 && s.Breaks == 1 })
}

// The broker keeps nothing when it is killed, so rows are truly lost, and the agent is killed with rows in hand.
func TestMQTTAnswersOrCountsEveryRowWhenBothEndsAreKilled(t *testing.T) {
	m, a, p := onBroker(t, "", "sequence = 'n'\n")
	c := course{x: chaos(0.4, 2000), answers: map[int]answer{}}
	c.send(t, p, 200)
	c.collect(t, p, 200)
	for range 2 {
		c.send(t, p, 100)
		a.end(t, syscall.SIGKILL)
		c.send(t, p, 100)
		a.start(t)
		c.collect(t, p, c.sent)

		a.end(t, syscall.SIGKILL)
		m.end(t, syscall.SIGKILL)
		m.start(t)
		p = m.join(t, nil)
		c.send(t, p, 50) // to nobody
		a.start(t)
		a.until(t, working)
		c.send(t, p, 100)
		c.collect(t, p, c.sent)

		breaks := a.until(t, working).Breaks
		m.end(t, syscall.SIGKILL)
		m.start(t)
		p = m.join(t, nil)
		a.until(t, func(s api.PipelineStatus) bool { return s.Breaks > breaks && working(s) })
	}
	c.send(t, p, 200)
	c.collect(t, p, c.sent)
	s := a.until(t, func(s api.PipelineStatus) bool { return s.Answered+s.Lost+s.Dropped == int64(c.sent) })
	t.Logf("%d rows sent, %d answers received, and the counts %+v", c.sent, len(c.answers), s)
	var unanswered []int
	for n := 1; n <= c.sent; n++ {
		if c.answers[n].Sequence == 0 {
			unanswered = append(unanswered, n)
		}
	}
	if len(unanswered) != 100 || s.Lost < 100 {
		t.Errorf("the rows %v have no answer, and %d are counted as lost", unanswered, s.Lost)
	}
	unbroken := a.predict(t, c.x)
	for n, reply := range c.answers {
		if reply.Flag == "" && !(math.Abs(reply.Prediction-unbroken[n-1]) < 0.001) {
			t.Errorf("row %d has no flag, and is %g where an unbroken run gives %g", n, reply.Prediction, unbroken[n-1])
		}
	}
	if flag := c.answers[c.sent].Flag; flag != "" {
		t.Errorf("the last answer is still flagged %q", flag)
	}
}

// BenchmarkMQTT times JSON rows of ten sensors, from their publisher through the broker and the
// pipeline and back, all at quality of service 1.
func BenchmarkMQTT(b *testing.B) {
	run := func(rows, nodes, channels int, twin string) {
		b.Run(fmt.Sprintf("rows=%d/nodes=%d/channels=%d/twin=%s", rows, nodes, channels, twin), func(b *testing.B) {
			b.Chdir(b.TempDir())
			m := newBroker(b, anyone)
			a := bootOn(b, twin, m.pipeline("tcp"))
			a.train(b, nodes, channels)
			a.until(b, working)
			m.join(b, nil).time(b, rows, channels)
		})
	}
	for _, nodes := range []int{50, 400, 1000} {
		for _, channels := range []int{1, 64} {
			for _, twin := range []string{"digital", "lab", "rough"} {
				run(1000, nodes, channels, twin)
			}
		}
	}
	run(100_000, 400, 1, "digital")
	run(100_000, 1000, 1, "lab")
	run(100_000, 50, 64, "rough")
	run(10_000_000, 400, 1, "digital")
}

// time publishes rows from ten sensors, and waits for every answer.
func (p plant) time(b *testing.B, rows, channels int) {
	const window = 500 // unanswered rows, under the broker's queue
	var payloads [][]byte
	for row := range slices.Chunk(chaos(0.4, window*channels), channels) {
		payloads = append(payloads, got(json.Marshal(row))(b))
	}
	for b.Loop() {
		for i := range rows + window {
			if i >= window {
				p.next(b)
			}
			if i < rows {
				p.Publish(fmt.Sprintf("in/%d/x", i%10), 1, false, payloads[i%window])
			}
		}
	}
	b.ReportMetric(float64(b.N)*float64(rows)/b.Elapsed().Seconds(), "rows/s")
}
