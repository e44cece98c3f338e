package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"driftbot/internal/kube"
)

// client can only get and list. It does without client-go's discovery package, which would slow every start of the program.
type client struct {
	http *http.Client
	// renew is set where a plugin can give a new credential.
	renew func(context.Context) (*http.Client, error)
	base  *url.URL
	// served has the kinds of each API version that was asked about.
	served map[string]map[string]resource
}

// A resource is where the server keeps a kind.
type resource struct {
	Name, Kind string
	Namespaced bool
	apiVersion string
}

var errNotFound = errors.New("not found")

// denial is a request that the role does not allow.
type denial struct{ what string }

func (d denial) Error() string { return "the cluster does not let driftbot " + d.what }

func isDenial(err error) bool {
	_, is := errors.AsType[denial](err)
	return is
}

// get reads one reply. what names the permission that it needs.
func (c *client) get(ctx context.Context, what string, query url.Values, into any, path ...string) error {
	const mostBytes = 256 << 20
	for i, part := range path[1:] {
		path[i+1] = url.PathEscape(part)
	}
	address := c.base.JoinPath(path...)
	address.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "application/json")
	response, err := c.send(request)
	if failure, isURL := errors.AsType[*url.Error](err); isURL {
		return fmt.Errorf("cannot reach the cluster at %s: %w", c.base.Host, failure.Err)
	}
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
		decoder := json.NewDecoder(io.LimitReader(response.Body, mostBytes))
		decoder.UseNumber()
		return decoder.Decode(into)
	case http.StatusNotFound:
		return errNotFound
	case http.StatusForbidden:
		return denial{what}
	case http.StatusUnauthorized:
		return fmt.Errorf("the cluster at %s refuses the credentials", c.base.Host)
	}
	return fmt.Errorf("the cluster at %s answers %s when asked to %s", c.base.Host, response.Status, what)
}

func root(apiVersion string) string {
	if strings.Contains(apiVersion, "/") {
		return "apis/" + apiVersion
	}
	return "api/" + apiVersion
}

// resourceOf returns errNotFound for a kind that the cluster does not serve.
func (c *client) resourceOf(ctx context.Context, apiVersion, kind string) (resource, error) {
	if c.served[apiVersion] == nil {
		var reply struct{ Resources []resource }
		if err := c.get(ctx, "discover "+apiVersion, nil, &reply, root(apiVersion)); err != nil && !errors.Is(err, errNotFound) {
			return resource{}, err
		}
		c.served[apiVersion] = map[string]resource{}
		for _, r := range reply.Resources {
			r.apiVersion = apiVersion
			if !strings.Contains(r.Name, "/") {
				c.served[apiVersion][r.Kind] = r
			}
		}
	}
	found, isServed := c.served[apiVersion][kind]
	if !isServed {
		return found, errNotFound
	}
	return found, nil
}

// A collection is the objects of one kind in one namespace.
type collection struct {
	resource
	namespace string
}

func (s collection) path() []string {
	if s.namespace == "" {
		return []string{root(s.apiVersion), s.Name}
	}
	return []string{root(s.apiVersion), "namespaces", s.namespace, s.Name}
}

// permission words a verb on the collection as a Role would.
func (s collection) permission(verb string) string {
	name := strings.TrimSuffix(s.Name+"."+kube.Ref{APIVersion: s.apiVersion}.Group(), ".")
	if s.namespace == "" {
		return verb + " " + name + " in the whole cluster"
	}
	return verb + " " + name + " in the namespace " + s.namespace
}

// list visits a page at a time, so that only what the visitor keeps stays in memory.
func (c *client) list(ctx context.Context, s collection, query url.Values, visit func(kube.Object)) error {
	query.Set("limit", "250")
	for {
		var page struct {
			Metadata struct{ Continue string }
			Items    []kube.Object
		}
		if err := c.get(ctx, s.permission("list"), query, &page, s.path()...); err != nil {
			return err
		}
		for _, object := range page.Items {
			object["apiVersion"], object["kind"] = s.apiVersion, s.Kind
			visit(object)
		}
		if page.Metadata.Continue == "" {
			return nil
		}
		query.Set("continue", page.Metadata.Continue)
	}
}

// object returns nil for one that does not exist.
func (c *client) object(ctx context.Context, s collection, name string) (kube.Object, error) {
	var object kube.Object
	err := c.get(ctx, s.permission("get"), nil, &object, append(s.path(), name)...)
	if errors.Is(err, errNotFound) {
		return nil, nil
	}
	return object, err
}
