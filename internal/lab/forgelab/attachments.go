package forgelab

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
)

// Upload attaches a file to an issue on Gitea.
func (s *Site) Upload(as string, number int, name, content string) {
	s.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, err := form.CreateFormFile("attachment", name)
	s.must(err)
	_, err = io.WriteString(file, content)
	s.must(err)
	s.must(form.Close())
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.api+"/repos/"+s.name+issuePath(number)+"/assets", &body)
	s.must(err)
	request.Header.Set("Content-Type", form.FormDataContentType())
	s.send(as, request)
}

// Attachments returns the contents of an issue's files on Gitea, oldest first.
func (s *Site) Attachments(number int) []string {
	s.t.Helper()
	var files []struct {
		URL string `json:"browser_download_url"`
	}
	s.Call(Admin, http.MethodGet, issuePath(number)+"/assets", nil, &files)
	var contents []string
	for _, file := range files {
		request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, file.URL, nil)
		s.must(err)
		contents = append(contents, s.send(Admin, request))
	}
	return contents
}

func (s *Site) send(as string, request *http.Request) string {
	s.t.Helper()
	request.Header.Set("Authorization", "token "+s.tokens[as])
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	s.must(err)
	defer func() { _ = response.Body.Close() }() // it was only read
	body, err := io.ReadAll(response.Body)
	s.must(err)
	if response.StatusCode >= http.StatusMultipleChoices {
		s.t.Fatalf("%s %s: %s", request.Method, request.URL, response.Status)
	}
	return string(body)
}
