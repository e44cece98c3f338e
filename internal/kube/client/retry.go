package client

import (
	"errors"
	"io"
	"net/http"
	"strconv"
	"syscall"
	"time"
)

// send asks again as client-go does: while the server says to wait or drops the connection, and once with a new credential.
func (c *client) send(request *http.Request) (*http.Response, error) {
	const mostRetries = 10
	mayRenew := c.renew != nil
	for retries := 0; ; retries++ {
		response, err := c.http.Do(request)
		isExpired := err == nil && response.StatusCode == http.StatusUnauthorized && mayRenew
		wait, isPassing := waitAfter(response, err)
		if retries == mostRetries || !isPassing && !isExpired {
			return response, err
		}
		if err == nil {
			_ = response.Body.Close()
		}
		if isExpired {
			mayRenew = false
			c.http.CloseIdleConnections()
			renewed, err := c.renew(request.Context())
			if err != nil {
				return nil, err
			}
			c.http = renewed
		}
		select {
		case <-request.Context().Done():
			return nil, request.Context().Err()
		case <-time.After(wait):
		}
	}
}

// waitAfter says whether a failure may pass, and how long to give it.
func waitAfter(response *http.Response, err error) (wait time.Duration, isPassing bool) {
	if err != nil {
		return time.Second, errors.Is(err, syscall.ECONNRESET) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	}
	isBusy := response.StatusCode == http.StatusTooManyRequests
	if !isBusy && response.StatusCode < http.StatusInternalServerError {
		return 0, false
	}
	seconds, err := strconv.Atoi(response.Header.Get("Retry-After"))
	if err != nil {
		return time.Second, isBusy
	}
	return min(time.Duration(seconds)*time.Second, requestTimeout), true
}
