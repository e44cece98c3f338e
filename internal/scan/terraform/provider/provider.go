// Package provider asks a configured provider for lists, objects and data sources, in plain values.
//
// It knows the plugin protocol, and no cloud. It makes no call that changes anything. Its values and its errors are raw, and may hold secrets.
package provider

import (
	"context"
	"errors"
	"fmt"
	"maps"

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

// ErrNoAnswer means that the provider has crashed, or that the call was cancelled.
var ErrNoAnswer = errors.New("the provider did not answer")

// Resource returns the schema of a resource type.
func (p *Provider) Resource(resourceType string) Block {
	return blockOf(p.schema.resources[resourceType])
}

// CanList reports whether the provider lists any type at all.
func (p *Provider) CanList() bool { return len(p.schema.lists) > 0 }

// ReadData reads a data source. A block among its arguments needs all of its attributes.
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
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoAnswer, err)
	}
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
	return p.refresh(ctx, request)
}

// ReadStored is Read for a type whose import would refuse the ID. It starts from a state that has nothing else.
func (p *Provider) ReadStored(ctx context.Context, resourceType, id string) (Values, error) {
	state, err := encode(p.Resource(resourceType), Values{"id": id})
	if err != nil {
		return nil, err
	}
	return p.refresh(ctx, message{}.text(1, resourceType).bytes(2, state))
}

func (p *Provider) refresh(ctx context.Context, request message) (Values, error) {
	const state, diagnostics = 1, 2
	answer, err := p.ask(ctx, "ReadResource", diagnostics, request)
	if err != nil {
		return nil, err
	}
	return decode(relay.Field(answer, state))
}

func (p *Provider) ask(ctx context.Context, method string, diagnostics protowire.Number, request message) ([]byte, error) {
	answers, err := p.client.Call(ctx, method, request)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoAnswer, err)
	}
	return answers[0], relay.Complaint(answers[0], diagnostics)
}

// Resume starts a provider again with a plan's settings, of which some are replaced. It runs until stop is called.
func Resume(ctx context.Context, setup relay.Setup, replaced Values, dir, sockets string) (_ *Provider, stop func(), _ error) {
	const toolVersion, config = 1, 2
	settings, err := decode(relay.Field(setup.Request, config))
	if err != nil {
		return nil, nil, err
	}
	maps.Copy(settings, replaced)
	packed, err := pack(settings)
	if err != nil {
		return nil, nil, err
	}
	setup.Request = message{}.bytes(toolVersion, relay.Field(setup.Request, toolVersion)).bytes(config, packed)
	client, stop, err := setup.Resume(ctx, dir, sockets)
	if err != nil {
		return nil, nil, err
	}
	p, err := New(ctx, client)
	if err != nil {
		stop()
	}
	return p, stop, err
}
