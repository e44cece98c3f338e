package lab

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"
)

const requestTimeout = time.Minute

// CallJSON sends in (unless nil) as JSON and decodes the reply into out (unless nil).
// Any status but 2xx is an error.
func CallJSON(method, url, authorization string, in, out any) error {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return err
		}
	}
	reply, err := call(&http.Client{Timeout: requestTimeout}, method, url, authorization, "application/json", &body)
	if err != nil || out == nil {
		return err
	}
	return json.Unmarshal(reply, out)
}

func call(client *http.Client, method, url, authorization, contentType string, body io.Reader) ([]byte, error) {
	request, err := http.NewRequest(method, url, body)
	if err != nil {
		return nil, err
	}
	for name, value := range map[string]string{"Authorization": authorization, "Content-Type": contentType} {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s: %s: %s", method, url, response.Status, reply)
	}
	return reply, err
}
