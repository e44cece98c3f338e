package server

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"driftbot/internal/chatops"
)

// maxPayload holds a comment event with the largest issue and comment many times over.
const maxPayload = 2 << 20

// pullActions may change what a pull request touches. Gitea and GitHub spell a push differently.
var pullActions = []string{"opened", "reopened", "edited", "synchronize", "synchronized"}

// webhook takes deliveries from GitHub and from Gitea, which sends GitHub's headers too.
type webhook struct {
	secret           []byte
	commands, pushes *hints
	log              *slog.Logger
}

func (h webhook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxPayload))
	if err != nil {
		http.Error(w, "the payload is cut short or larger than 2 MiB", http.StatusRequestEntityTooLarge)
		return
	}
	payload := body
	if strings.HasPrefix(r.Header.Get("Content-Type"), "application/x-www-form-urlencoded") {
		form, _ := url.ParseQuery(string(body))
		payload = []byte(form.Get("payload"))
	}
	if h.signed(r, body) || h.signed(r, payload) { // GitHub signs the form, and Gitea the payload in it
		h.accept(w, payload)
		return
	}
	h.log.Debug("refused a webhook with a wrong signature")
	http.Error(w, "wrong signature; give the forge and driftbot the same secret", http.StatusUnauthorized)
}

func (h webhook) signed(r *http.Request, body []byte) bool {
	mac := hmac.New(sha256.New, h.secret)
	mac.Write(body)
	signature := cmp.Or(strings.TrimPrefix(r.Header.Get("X-Hub-Signature-256"), "sha256="), r.Header.Get("X-Gitea-Signature"))
	given, err := hex.DecodeString(signature)
	return err == nil && hmac.Equal(given, mac.Sum(nil))
}

func (h webhook) accept(w http.ResponseWriter, payload []byte) {
	var event struct {
		Action      string
		Ref, Before string
		Comment     struct{ Body string }
		// Issue and Pull are set on an event about one.
		Issue      *struct{}
		Pull       *struct{} `json:"pull_request"`
		Repository struct {
			FullName string `json:"full_name"`
		}
	}
	if json.Unmarshal(payload, &event) != nil {
		http.Error(w, "the payload is not JSON", http.StatusBadRequest)
		return
	}
	isCommand := event.Action == "created" && chatops.HasCommands(event.Comment.Body)
	mayBeTick := event.Action == "edited" && event.Issue != nil && event.Comment.Body == ""
	if event.Repository.FullName != "" && (isCommand || mayBeTick || event.Pull != nil && slices.Contains(pullActions, event.Action)) {
		h.commands.add(Hint{Repository: event.Repository.FullName})
	}
	if branch, isBranch := strings.CutPrefix(event.Ref, "refs/heads/"); isBranch && event.Before != "" && event.Repository.FullName != "" {
		h.pushes.add(Hint{Repository: event.Repository.FullName, Branch: branch, Before: event.Before})
	}
	w.WriteHeader(http.StatusAccepted)
}
