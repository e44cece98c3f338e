// Package provider asks a configured provider for lists, objects and data sources, in plain values.
//
// It knows the plugin protocol, and no cloud. It makes no call that changes anything. Its values and its errors are raw, and may hold secrets.
package provider

import (
	"context"
	"errors"
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"

	"driftbot/internal/scan/terraform/relay"
)

// A Provider is one that a plan has configured.
type Provider struct {
	client *relay.Client
	schema schema
}

// New reads the provider's schema.
func New(ctx context.Context, client *relay.Client) (*Provider, error) {
	message, err := client.Schema(ctx)
	return &Provider{client: client, schema: indexSchema(message)}, err
}

// Values are the attributes of an object, an identity or a block, as JSON would give them.
type Values = map[string]any

// Settings returns the provider's own block, as the plan worked it out.
func (p *Provider) Settings() (Values, error) {
	const config = 2
	return decode(relay.Field(p.client.Request, config))
}

// ErrUnsupported means that this version of the provider has no such list or data source.
var ErrUnsupported = errors.New("this version of the provider cannot list that")

// Resource returns the schema of a resource type.
func (p *Provider) Resource(resourceType string) Block {
	return blockOf(p.schema.resources[resourceType])
}

// CanList reports whether the provider lists any type at all.
func (p *Provider) CanList() bool { return len(p.schema.lists) > 0 }

// ReadData reads a data source. Its arguments are texts, switches, or lists of texts.
func (p *Provider) ReadData(ctx context.Context, dataType string, arguments Values) (Values, error) {
	const state, diagnostics = 1, 2
	schema, isKnown := p.schema.data[dataType]
	if !isKnown {
		return nil, ErrUnsupported
	}
	config, err := encode(blockOf(schema), arguments)
	if err != nil {
		return nil, err
	}
	answer, err := p.ask(ctx, "ReadDataSource", diagnostics, message{}.text(1, dataType).bytes(2, config))
	if err != nil {
		return nil, err
	}
	return decode(relay.Field(answer, state))
}

// A Listed is one entry of a list.
type Listed struct {
	Identity Values
	// Object is nil unless it was asked for.
	Object Values
}

// A Query says what to list.
type Query struct {
	Type      string
	Arguments Values
	// WithObjects costs a provider further requests for each entry of some types.
	WithObjects bool
	Limit       int
}

// ErrCutShort means that a list has more entries than its limit.
var ErrCutShort = errors.New("the list is too long")

// List returns a type's entries. With an error it still returns those that came.
func (p *Provider) List(ctx context.Context, query Query) ([]Listed, error) {
	const identity, object, diagnostics = 1, 3, 4
	schema, isKnown := p.schema.lists[query.Type]
	if !isKnown {
		return nil, ErrUnsupported
	}
	config, err := encode(blockOf(schema), query.Arguments)
	if err != nil {
		return nil, err
	}
	request := message{}.text(1, query.Type).bytes(2, config)
	request = request.number(3, protowire.EncodeBool(query.WithObjects)).number(4, uint64(query.Limit)+1)
	events, err := p.client.Call(ctx, "ListResource", request)
	var entries []Listed
	for _, event := range events {
		var entry Listed
		problem := relay.Complaint(event, diagnostics)
		if problem == nil {
			entry.Identity, problem = decode(relay.Field(relay.Field(event, identity), 1))
		}
		if problem == nil && query.WithObjects {
			entry.Object, problem = decode(relay.Field(event, object))
		}
		if problem != nil {
			err = problem
		} else if entry.Identity != nil { // an event may hold only a warning
			entries = append(entries, entry)
		}
	}
	if len(entries) > query.Limit {
		return entries[:query.Limit], ErrCutShort
	}
	return entries, err
}

// Read returns an object by the ID that imports it, or nil if there is none.
func (p *Provider) Read(ctx context.Context, resourceType, id string) (Values, error) {
	const resources, state, private, identity, diagnostics = 1, 2, 3, 4, 2
	answer, err := p.ask(ctx, "ImportResourceState", diagnostics, message{}.text(1, resourceType).text(2, id))
	if err != nil {
		return nil, err
	}
	imported := relay.Field(answer, resources)
	request := message{}.text(1, resourceType).bytes(2, relay.Field(imported, state))
	request = request.bytes(3, relay.Field(imported, private)).bytes(6, relay.Field(imported, identity))
	if answer, err = p.ask(ctx, "ReadResource", diagnostics, request); err != nil {
		return nil, err
	}
	return decode(relay.Field(answer, 1))
}

func (p *Provider) ask(ctx context.Context, method string, diagnostics protowire.Number, request message) ([]byte, error) {
	answers, err := p.client.Call(ctx, method, request)
	if err != nil {
		return nil, fmt.Errorf("the provider did not answer: %w", err)
	}
	return answers[0], relay.Complaint(answers[0], diagnostics)
}
