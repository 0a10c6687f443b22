package setup

import (
	"errors"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/catalog"
	"github.com/dogged/dogged/internal/worker"
)

// defaultWorkerTokens is large, since a worker reads its whole context again at each of its steps.
const defaultWorkerTokens = 500_000_000

// Workers is where this process finds workers. A key that was saved for Dogged is not handed to them.
func Workers(c *config.Config) worker.Machine {
	return worker.Machine{Getenv: func(name string) string {
		if text, layer := c.Key(name); layer == config.Variable {
			return text
		}
		return ""
	}}
}

// resolve is catalog.Resolve for a name that may also be worker/NAME.
func resolve(choice catalog.Choice) (model.Endpoint, error) {
	name, isWorker := strings.CutPrefix(choice.Model, worker.Provider+"/")
	if !isWorker {
		return catalog.Resolve(choice)
	}
	e, err := worker.Known(name)
	return withPrice(e, choice.Price), err
}

// withPrice prices the tokens of a worker that reports no cost. Most of them are read from a cache.
func withPrice(e model.Endpoint, price *model.Price) model.Endpoint {
	if price != nil && e.Command == "" {
		e.Price = new(*price)
		if e.Price.CacheRead == 0 {
			e.Price.CacheRead = price.Input / 10
		}
		e.Price.CacheWrite = max(price.CacheWrite, price.Input)
	}
	return e
}

// wantsWorker is false if a model is named more directly than the worker is.
func wantsWorker(c *config.Config) bool {
	named := c.Get("worker")
	return named.Layer != config.Unset && named.Layer >= c.Get("model").Layer
}

// workerAndJudge reads the worker setting. A model that is named along with it is the judge.
// A command makes a poor judge of its own work, so for one any model that can be called is.
func workerAndJudge(c *config.Config, s *event.Settings) (err error) {
	if s.Model, err = config.Parse(c.Get("worker"), model.Endpoint{}, worker.Endpoint); err != nil {
		return err
	}
	together := c.Get("model").Layer == c.Get("worker").Layer
	if price := c.Get("price"); !together && price.Layer >= c.Get("worker").Layer {
		given, err := config.Parse(price, nil, catalog.ParsePrice)
		if s.Model = withPrice(s.Model, given); err != nil {
			return err
		}
	}
	if !together && s.Model.Command == "" {
		return nil
	}
	judge, err := mainModel(c)
	if errors.Is(err, ErrNoModel) || err == nil && !together && need(c, judge) != nil {
		return nil
	}
	s.Judge, s.Reviewer = &judge, &judge
	return err
}

// offeredWorkers reads the list of those that sub-agents may be.
func offeredWorkers(list string) (offered []model.Endpoint, _ error) {
	for name := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		e, err := worker.Known(name)
		if err != nil {
			return nil, err
		}
		offered = append(offered, e)
	}
	return offered, nil
}

// onlyWorkers reports whether a session pays no service by the token.
func onlyWorkers(s event.Settings) bool {
	return !slices.ContainsFunc([]*model.Endpoint{&s.Model, s.Fallback, s.Reviewer, s.Cheap, s.Judge}, func(m *model.Endpoint) bool {
		return m != nil && !m.IsWorker()
	})
}

// need fails if a model's key, or a worker's program, is missing.
func need(c *config.Config, m model.Endpoint) error {
	if m.IsWorker() {
		return Workers(c).Need(m)
	}
	_, err := catalog.Key(m, c.Getenv)
	return err
}
