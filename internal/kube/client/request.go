package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	status "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"driftbot/internal/kube"
)

// client can only get and list. It does without client-go's discovery package, which would slow every start of the program.
type client struct {
	rest *rest.RESTClient
	// renew is set where a plugin can give a new credential.
	renew func(context.Context) (*rest.RESTClient, error)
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

// get reads one reply. what names the permission that it needs. client-go asks again while the server says to wait.
func (c *client) get(ctx context.Context, what string, query map[string]string, into any, path ...string) error {
	send := func() ([]byte, error) {
		request := c.rest.Get().AbsPath(path...).SetHeader("Accept", "application/json")
		for name, value := range query {
			request.Param(name, value)
		}
		return request.DoRaw(ctx)
	}
	reply, err := send()
	if status.IsUnauthorized(err) && c.renew != nil {
		renewed, failed := c.renew(ctx)
		if failed != nil {
			return failed
		}
		c.rest.Client.CloseIdleConnections()
		c.rest = renewed
		reply, err = send()
	}
	if err != nil {
		return c.explain(err, what)
	}
	decoder := json.NewDecoder(bytes.NewReader(reply))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// explain leaves out the reply's own text, which may come from any proxy.
func (c *client) explain(err error, what string) error {
	host := c.rest.Get().URL().Host
	refusal, isRefusal := errors.AsType[*status.StatusError](err)
	switch {
	case !isRefusal:
		return fmt.Errorf("cannot reach the cluster at %s: %w", host, cmp.Or(errors.Unwrap(err), err))
	case status.IsNotFound(err):
		return errNotFound
	case status.IsForbidden(err):
		return denial{what}
	case status.IsUnauthorized(err):
		return fmt.Errorf("the cluster at %s refuses the credentials", host)
	}
	code := int(refusal.Status().Code)
	return fmt.Errorf("the cluster at %s answers %d %s when asked to %s", host, code, http.StatusText(code), what)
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
func (c *client) list(ctx context.Context, s collection, query map[string]string, visit func(kube.Object)) error {
	query["limit"] = "250"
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
		query["continue"] = page.Metadata.Continue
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
