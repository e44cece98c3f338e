package forgelab

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Result is what a call returned, so that a test can demand success in one expression.
type Result[T any] struct {
	value T
	err   error
}

// Try takes a call's results: Try(repository.Issue(ctx, 1)).Must(t).
func Try[T any](value T, err error) Result[T] { return Result[T]{value, err} }

// Must returns the value, or ends the test with the error.
func (r Result[T]) Must(t testing.TB) T {
	t.Helper()
	Must(t, r.err)
	return r.value
}

// Err returns the error alone.
func (r Result[T]) Err() error { return r.err }

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test unless got equals want. Nil and empty are alike.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// Is fails the test unless err matches target and says each phrase.
func Is(t testing.TB, err, target error, phrases ...string) {
	t.Helper()
	if !errors.Is(err, target) {
		t.Errorf("got the error %v, want %q", err, target)
	}
	Says(t, err, phrases...)
}

// Says fails the test unless err is one line that holds each phrase.
func Says(t testing.TB, err error, phrases ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one that says %q", phrases)
	}
	t.Log(err)
	if strings.Contains(err.Error(), "\n") {
		t.Errorf("the error %q is not one line", err)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("the error %q does not say %q", err, phrase)
		}
	}
}
