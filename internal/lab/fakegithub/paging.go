package fakegithub

import (
	"cmp"
	"fmt"
	"strconv"
)

const (
	defaultPageSize = 30
	maxPageSize     = 100
)

// page answers with the part of a list that the request's page number asks for.
func page[T any](r *request, items []T, render func(T) object) reply {
	number := cmp.Or(r.query("page"), 1)
	return window(r, items, (number-1)*r.pageSize(), render, "page", strconv.Itoa(number+1))
}

// window answers with one page from start. If more follows, it links to the same request with one parameter changed.
func window[T any](r *request, items []T, start int, render func(T) object, parameter, next string) reply {
	start = min(start, len(items))
	end := min(start+r.pageSize(), len(items))
	rendered := each(items[start:end], render)
	if end == len(items) {
		return ok(rendered)
	}
	query := r.URL.Query()
	query.Del("page")
	query.Set(parameter, next)
	return ok(rendered).with("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.Path, query.Encode()))
}

func (r *request) pageSize() int {
	return min(cmp.Or(r.query("per_page"), defaultPageSize), maxPageSize)
}

// query returns a numeric parameter, or 0.
func (r *request) query(name string) int {
	number, _ := strconv.Atoi(r.URL.Query().Get(name))
	return max(number, 0)
}
