package relay

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
	"google.golang.org/protobuf/encoding/protowire"

	"driftbot/internal/drift"
	"driftbot/internal/system/proc"
)

// This file caches a provider's schemas, and cuts them down.

// A layout names the fields of a reply that are maps by type, and the one with its warnings and errors.
type layout struct {
	byType      []protowire.Number
	diagnostics protowire.Number
}

// providerSchema has resources, data sources, ephemeral resources, lists and actions. Functions stay whole.
var providerSchema = &layout{byType: []protowire.Number{2, 3, 8, 9, 11}, diagnostics: 4}

var schemaCalls = map[string]*layout{
	"GetSchema": providerSchema, "GetProviderSchema": providerSchema,
	"GetResourceIdentitySchemas": {byType: []protowire.Number{1}, diagnostics: 2},
}

var mainSchemaCall = map[int]string{5: "GetSchema", 6: "GetProviderSchema"}

// schemaSwitch is a variable by which a provider offers another schema, as ARM_FIVEPOINTZERO_BETA does.
var schemaSwitch = regexp.MustCompile(`^(TF_X_\w*|\w*(BETA|PREVIEW|EXPERIMENT|FEATURE)\w*)=`)

func (i *instance) path(method string) string {
	return fmt.Sprintf("/tfplugin%d.Provider/%s", i.pkg.Protocol, method)
}

// schema asks a provider only when the cache has no answer. An empty file stands for a call that it does not have.
func (i *instance) schema(ctx context.Context, method string) (reply, error) {
	switches := slices.DeleteFunc(slices.Clone(i.relay.caller.Env), func(entry string) bool { return !schemaSwitch.MatchString(entry) })
	slices.Sort(switches)
	file := filepath.Join(i.relay.Store.Dir, drift.Hash(i.pkg.ID, method, strings.Join(switches, " "))+".schema")
	unlock, err := proc.Lock(ctx, file+".lock")
	if err != nil {
		return reply{}, err
	}
	defer unlock()
	switch body, err := os.ReadFile(file); {
	case err == nil && len(body) == 0 && schemaCalls[method] != providerSchema:
		return reply{Status: unimplemented}, nil
	case err == nil && isWhole(body):
		return reply{Status: ok, Body: body}, nil
	}
	p, release, err := i.process(false)
	if err != nil {
		return reply{}, err
	}
	defer release()
	answer, err := p.call(ctx, i.path(method), strings.NewReader(emptyMessage))
	switch {
	case err != nil:
		return answer, err
	case answer.Status == unimplemented:
	case answer.Status != ok, !isWhole(answer.Body), Field(answer.message(), schemaCalls[method].diagnostics) != nil:
		return answer, errors.New("it gave no plain schema")
	}
	return answer, i.relay.Store.save(file, answer.Body)
}

func isWhole(body []byte) bool {
	return len(body) >= len(emptyMessage) && body[0] == 0 && int(binary.BigEndian.Uint32(body[1:])) == len(body)-len(emptyMessage)
}

// prime asks for the schema if the provider does not say that it can do without being asked.
func (i *instance) prime(ctx context.Context, p *process) error {
	const capabilities, schemaIsOptional = 6, 2
	method := mainSchemaCall[i.pkg.Protocol]
	whole, err := i.schema(ctx, method)
	if err != nil || whole.Status == ok && Field(Field(whole.message(), capabilities), schemaIsOptional) != nil {
		return err
	}
	_, err = p.call(ctx, i.path(method), strings.NewReader(emptyMessage))
	return err
}

// Fields returns the content of each of a message's fields with the number.
func Fields(message []byte, wanted protowire.Number) [][]byte {
	var found [][]byte
	for len(message) > 0 {
		number, kind, size := protowire.ConsumeField(message)
		if size < 0 {
			break
		}
		content := message[protowire.SizeTag(number):size]
		if kind == protowire.BytesType {
			content, _ = protowire.ConsumeBytes(content)
		}
		if number == wanted {
			found = append(found, content)
		}
		message = message[size:]
	}
	return found
}

// Field returns the first of those, or nil.
func Field(message []byte, wanted protowire.Number) []byte { return pie.First(Fields(message, wanted)) }

func cutDown(whole reply, of *layout, types map[string]bool) (reply, error) {
	const mapKey = 1
	kept := []byte(emptyMessage)
	for message := whole.message(); len(message) > 0; {
		number, _, size := protowire.ConsumeField(message)
		if size < 0 {
			return reply{}, protowire.ParseError(size)
		}
		if !slices.Contains(of.byType, number) || types[string(Field(Field(message[:size], number), mapKey))] {
			kept = append(kept, message[:size]...)
		}
		message = message[size:]
	}
	binary.BigEndian.PutUint32(kept[1:], uint32(len(kept)-len(emptyMessage)))
	return reply{Status: ok, Body: kept}, nil
}
