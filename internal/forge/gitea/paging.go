package gitea

import (
	"errors"
	"strconv"

	sdk "code.gitea.io/sdk/gitea"
)

const (
	// pageSize is Gitea's default cap. A server may have a lower one, so a short page proves nothing.
	pageSize = 50
	// listAttempts bounds the fresh starts on a list that shrinks while it is read.
	listAttempts = 3
)

type pageReader[T any] func(sdk.ListOptions) ([]T, *sdk.Response, error)

// readList returns a whole list or an error.
func readList[T any, K comparable](read pageReader[T], identify func(T) K) ([]T, error) {
	for range listAttempts {
		items, whole, err := readPages(read, identify)
		if whole || err != nil {
			return items, err
		}
	}
	return nil, errors.New("the list kept coming back shorter than Gitea's own count of it; run again")
}

// readPages reads to the end of a list, and reports whether it matched the server's count.
// It cannot rely on one sign of the end: some lists have no Link header, and some ignore the page number.
func readPages[T any, K comparable](read pageReader[T], identify func(T) K) (items []T, whole bool, err error) {
	seen := map[K]bool{}
	var firstTotal, lastTotal int
	var shrank bool
	for page := 1; ; page++ {
		batch, response, err := read(sdk.ListOptions{Page: page, PageSize: pageSize})
		if err != nil {
			return nil, false, err
		}
		before := len(items)
		for _, item := range batch {
			if id := identify(item); !seen[id] {
				seen[id] = true
				items = append(items, item)
			}
		}
		total, err := strconv.Atoi(response.Header.Get("X-Total-Count"))
		counted := err == nil
		if page == 1 {
			firstTotal = total
		}
		// A deletion moves an unread item onto a page that was already read. An addition only repeats one.
		shrank, lastTotal = shrank || total < lastTotal, total
		if response.NextPage <= page && (len(items) == before || counted && len(items) >= total) {
			return items, !shrank && len(items) >= firstTotal, nil
		}
	}
}
