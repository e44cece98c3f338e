package compile

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// Query answers a PuppetDB query, which is a JSON string of PQL or a JSON tree, with its rows on one line.
type Query func(ctx context.Context, query json.RawMessage) (json.RawMessage, error)

// A relay answers the queries of one compile. Each is a line that starts with a question mark.
type relay struct {
	query Query
	// failure is the first. Puppet is told only that there was one.
	failure error
}

var errNoPuppetDB = errors.New("the code calls puppetdb_query, and the target has no PuppetDB; give it `puppet: {puppetdb: {url: URL}}`")

// serve returns when what Puppet sends next is no query.
func (r *relay) serve(ctx context.Context, from *bufio.Reader, to io.Writer) error {
	for {
		next, err := from.Peek(1)
		if err != nil || next[0] != '?' {
			return err
		}
		line, err := from.ReadBytes('\n')
		if err != nil {
			return err
		}
		rows, err := r.answer(ctx, line[1:])
		if err != nil {
			r.failure = cmp.Or(r.failure, err)
			rows = json.RawMessage("null")
		}
		_, err = fmt.Fprintf(to, "%s\n", rows)
		if err != nil {
			return err
		}
	}
}

func (r *relay) answer(ctx context.Context, query []byte) (json.RawMessage, error) {
	if r.query == nil {
		return nil, errNoPuppetDB
	}
	return r.query(ctx, query)
}
