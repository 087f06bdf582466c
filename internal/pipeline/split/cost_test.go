package split

import (
	"fmt"
	"slices"
	"testing"
)

// A costModel plays the tasks of one file of equally hard cases, with the template's
// defaults and the real sizes of parts. Times are in seconds.
type costModel struct {
	cases       int
	solve, read float64 // one case

	free        []float64 // when each worker is
	end         float64
	billed      float64
	invocations int
}

const (
	modelWindow   = 170.0 // of an invocation of 180
	modelOverhead = 0.5   // the requests of one invocation, and its message's way through the queue
)

type modelPart struct {
	Range
	hops   int
	queued float64
}

// invoke runs a task on the worker that is free first, and returns when it ends.
func (m *costModel) invoke(queued, took float64) float64 {
	worker := slices.Index(m.free, slices.Min(m.free))
	m.free[worker] = max(m.free[worker], queued) + took + modelOverhead
	m.end = max(m.end, m.free[worker])
	m.billed += took + modelOverhead
	m.invocations++
	return m.free[worker]
}

func (m *costModel) play() {
	readAll := float64(m.cases) * m.read
	counted := m.invoke(m.invoke(0, modelWindow), readAll)
	var queue []modelPart
	send := func(rest Range, solved, hops int, at float64) {
		for _, r := range cut([]Range{rest}, solved, hops) {
			queue = append(queue, modelPart{Range: r, hops: hops, queued: at})
		}
	}
	first := int(modelWindow / m.solve)
	send(Range{From: first, To: m.cases}, first, 2, counted)
	for len(queue) > 0 {
		p := queue[0]
		queue = queue[1:]
		skipping := float64(p.From) * m.read
		solved := min(p.Len(), int((modelWindow-skipping)/m.solve))
		end := m.invoke(p.queued, skipping+float64(solved)*m.solve)
		if solved < p.Len() {
			send(Range{From: p.From + solved, To: p.To}, solved, p.hops+1, end)
		}
	}
	m.invoke(m.end, readAll)
}

// dollars is at 2024 list prices, for 1,769 MB on arm64. A part makes about 12 S3 writes
// and listings, its reports of progress included, and 8 reads.
func (m *costModel) dollars() float64 {
	const perSecond = 1769.0 / 1024 * 0.0000133334
	const perInvocation = (12*5 + 8*0.4 + 3*0.4 + 0.2) / 1e6
	return m.billed*perSecond + float64(m.invocations)*perInvocation
}

// BenchmarkSimulatedCost reports the time and the cost of a file of 1 ms cases, which are
// read 1,000 times as fast as they are solved.
func BenchmarkSimulatedCost(b *testing.B) {
	for _, hours := range []int{1, 8} {
		for _, workers := range []int{20, 200} {
			b.Run(fmt.Sprintf("%d hours, %d workers", hours, workers), func(b *testing.B) {
				var m costModel
				for b.Loop() {
					m = costModel{cases: hours * 3600 * 1000, solve: 1e-3, read: 1e-6, free: make([]float64, workers)}
					m.play()
				}
				b.ReportMetric(m.end/60, "minutes")
				b.ReportMetric(m.billed/60, "billed-minutes")
				b.ReportMetric(float64(m.invocations), "invocations")
				b.ReportMetric(m.dollars(), "dollars")
			})
		}
	}
}
