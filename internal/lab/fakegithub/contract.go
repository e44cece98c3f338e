package fakegithub

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

// contract is GitHub's own description of its API.
type contract struct{ spec *openapi3.T }

// exchange is one request and its reply. path is the operation's template.
type exchange struct {
	path        string
	request     *http.Request
	requestBody []byte
	status      int
	header      http.Header
	replyBody   []byte
}

// loadContract returns nil when the description, which is not part of this project, is absent.
var loadContract = sync.OnceValues(func() (*contract, error) {
	root := os.Getenv("DRIFTBOT_TEST_DATA")
	text, err := os.ReadFile(filepath.Join(root, "github", "openapi-subset.json"))
	if root == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	spec, err := openapi3.NewLoader().LoadFromData(text)
	return &contract{spec}, err
})

// check returns what is wrong with the request or the reply.
func (c *contract) check(e exchange) error {
	item := c.spec.Paths.Value(e.path)
	if item == nil || item.GetOperation(e.request.Method) == nil {
		return errors.New("there is no such operation")
	}
	route := &routers.Route{Spec: c.spec, Path: e.path, PathItem: item, Method: e.request.Method, Operation: item.GetOperation(e.request.Method)}
	input := &openapi3filter.RequestValidationInput{
		Request:    e.request.Clone(e.request.Context()),
		PathParams: map[string]string{},
		Route:      route,
		Options:    &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, SkipSettingDefaults: true},
	}
	input.Request.Body = io.NopCloser(bytes.NewReader(e.requestBody))
	for _, match := range pathParameter.FindAllStringSubmatch(e.path, -1) {
		input.PathParams[match[1]] = e.request.PathValue(match[1])
	}
	if err := openapi3filter.ValidateRequest(e.request.Context(), input); err != nil {
		return err
	}
	if route.Operation.Responses.Status(e.status) == nil {
		return c.checkUnlisted(e)
	}
	return openapi3filter.ValidateResponse(e.request.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: e.status, Header: e.header, Body: io.NopCloser(bytes.NewReader(e.replyBody)),
	})
}

// checkUnlisted holds a refusal to GitHub's general shape of an error: the description leaves
// those that any operation can get, such as 401, off most of them.
func (c *contract) checkUnlisted(e exchange) error {
	if e.status < http.StatusMultipleChoices {
		return fmt.Errorf("the operation never answers %d", e.status)
	}
	var body any
	if err := json.Unmarshal(e.replyBody, &body); err != nil {
		return err
	}
	return c.spec.Components.Schemas["basic-error"].Value.VisitJSON(body)
}
