package relay

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// This file lets driftbot ask a provider what a plan did not, with the settings and credentials that the plan gave it.

// A Setup is how a tool configured one instance of a provider. It holds credentials.
type Setup struct {
	// Address is the provider's, and Request the message with its settings.
	Address string
	Request []byte
	Caller  Caller

	method string
	pkg    Package
	store  Store
}

// A Client calls a configured provider. It can only read.
type Client struct {
	Setup
	instance *instance
}

// noteSetup remembers a call that configured the instance.
func (i *instance) noteSetup(method string, body []byte, answer reply) {
	if answer.Status != ok || Complaint(answer.message(), diagnosticsFields[method]) != nil {
		return
	}
	r := i.relay
	r.mutex.Lock()
	defer r.mutex.Unlock()
	setup := Setup{Address: i.address, Request: reply{Body: body}.message(), Caller: *r.caller, method: method, pkg: i.pkg, store: r.Store}
	r.clients = append(r.clients, &Client{Setup: setup, instance: i})
}

// Clients returns one for each instance that the tool has configured. They end with the relay.
func (r *Relay) Clients() []*Client {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.clients)
}

// Resume starts the provider again, in another folder, and configures it as before. It runs until stop is called.
func (s Setup) Resume(ctx context.Context, dir, sockets string) (_ *Client, stop func(), _ error) {
	r := &Relay{Options: Options{Store: s.store, Sockets: sockets}, unconfigured: map[string]*process{}}
	r.ctx, r.cancel = context.WithCancel(ctx)
	r.caller = &Caller{Dir: dir, Env: s.Caller.Env}
	stop = func() { r.Close() }
	client := &Client{Setup: s, instance: &instance{relay: r, address: s.Address, pkg: s.pkg}}
	answer, err := client.Call(ctx, s.method, s.Request)
	if err == nil {
		err = Complaint(answer[0], diagnosticsFields[s.method])
	}
	if err != nil {
		stop()
		return nil, nil, err
	}
	return client, stop, nil
}

// Schema returns the provider's whole schema, as a message.
func (c *Client) Schema(ctx context.Context) ([]byte, error) {
	whole, err := c.instance.schema(ctx, mainSchemaCall[c.pkg.Protocol])
	return whole.message(), err
}

// Call returns the messages of the reply. Only a call that streams has other than one.
func (c *Client) Call(ctx context.Context, method string, message []byte) ([][]byte, error) {
	if method != listCall && !slices.Contains(readingCalls, method) {
		return nil, errUnknownCall
	}
	body := binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message)))
	answer, err := c.instance.pass(ctx, method, append(body, message...))
	if err != nil {
		return nil, err
	}
	if answer.Status != ok {
		reason, _ := url.PathUnescape(answer.Message) // it is only for the log
		return nil, fmt.Errorf("%s ended with the status %s: %s", method, answer.Status, reason)
	}
	var messages [][]byte
	for rest := bytes.NewBuffer(answer.Body); rest.Len() >= len(emptyMessage); {
		header := rest.Next(len(emptyMessage))
		messages = append(messages, rest.Next(int(binary.BigEndian.Uint32(header[1:]))))
	}
	if len(messages) == 0 && method != listCall {
		return nil, errors.New(method + " gave no answer")
	}
	return messages, nil
}

const listCall = "ListResource"

// Complaint returns the first error among the diagnostics in a message's field, or nil.
func Complaint(message []byte, diagnostics protowire.Number) error {
	const severity, summary, detail, isError = 1, 2, 3, "\x01"
	for _, diagnostic := range Fields(message, diagnostics) {
		if string(Field(diagnostic, severity)) == isError {
			return errors.New(strings.TrimSuffix(string(Field(diagnostic, summary))+": "+string(Field(diagnostic, detail)), ": "))
		}
	}
	return nil
}
