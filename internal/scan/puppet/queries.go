package puppet

import (
	"context"
	"encoding/json"
	"sync"

	"driftbot/internal/scan/puppet/compile"
)

// steadyQueries asks PuppetDB each of the code's queries once in a scan. Both revisions
// then get the same answer, so an agent that reports in between makes no difference.
func (s *scan) steadyQueries() compile.Query {
	var mutex sync.Mutex
	answers := map[string]func() (json.RawMessage, error){}
	return func(ctx context.Context, query json.RawMessage) (json.RawMessage, error) {
		mutex.Lock()
		answer := answers[string(query)]
		if answer == nil {
			answer = sync.OnceValues(func() (json.RawMessage, error) { return s.askPuppetDB(ctx, query) })
			answers[string(query)] = answer
		}
		mutex.Unlock()
		return answer()
	}
}

// askPuppetDB also learns the secrets in an answer, which the code may copy into a title under no name.
func (s *scan) askPuppetDB(ctx context.Context, query json.RawMessage) (json.RawMessage, error) {
	rows, err := s.db.Query(ctx, query)
	if err != nil {
		return nil, err
	}
	var data any
	err = json.Unmarshal(rows, &data)
	s.fleet.LearnData(data)
	return rows, err
}
