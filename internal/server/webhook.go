package server

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"driftbot/internal/chatops"
)

// maxPayload holds a comment event with the largest issue and comment many times over.
const maxPayload = 2 << 20

// webhook takes deliveries from GitHub and from Gitea, which sends GitHub's headers too.
type webhook struct {
	secret []byte
	hints  *hints
	log    *slog.Logger
}

func (h webhook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxPayload))
	if err != nil {
		http.Error(w, "the payload is cut short or larger than 2 MiB", http.StatusRequestEntityTooLarge)
		return
	}
	if strings.HasPrefix(r.Header.Get("Content-Type"), "application/x-www-form-urlencoded") {
		form, _ := url.ParseQuery(string(body))
		// GitHub signs the form, and Gitea the payload in it.
		if payload := []byte(form.Get("payload")); h.signed(r, body) || h.signed(r, payload) {
			h.accept(w, payload)
			return
		}
	} else if h.signed(r, body) {
		h.accept(w, body)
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
		Action     string
		Comment    struct{ Body string }
		Repository struct {
			FullName string `json:"full_name"`
		}
	}
	if json.Unmarshal(payload, &event) != nil {
		http.Error(w, "the payload is not JSON", http.StatusBadRequest)
		return
	}
	if event.Action == "created" && event.Repository.FullName != "" && chatops.HasCommands(event.Comment.Body) {
		h.hints.add(event.Repository.FullName)
	}
	w.WriteHeader(http.StatusAccepted)
}

// hints are the repositories to poll now. Many deliveries for one count once.
type hints struct {
	mutex   sync.Mutex
	waiting map[string]bool
	queue   chan string
}

// mostHints bounds the queue. Beyond it, polling finds the command anyway.
const mostHints = 1000

func newHints() *hints {
	return &hints{waiting: map[string]bool{}, queue: make(chan string, mostHints)}
}

func (h *hints) add(repository string) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if !h.waiting[repository] && len(h.waiting) < mostHints {
		h.waiting[repository] = true
		h.queue <- repository
	}
}

func (h *hints) serve(ctx context.Context, work func(context.Context, string)) {
	for {
		select {
		case <-ctx.Done():
			return
		case repository := <-h.queue:
			h.mutex.Lock()
			delete(h.waiting, repository) // first, so that a comment written during the work queues it again
			h.mutex.Unlock()
			work(ctx, repository)
		}
	}
}
