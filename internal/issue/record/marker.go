package record

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// Version is the version of the marker that this build writes.
const Version = 1

// edition rises when a field of the state changes its meaning. Only package migrate reads it.
const edition = 1

// Stored is a marker's state as some release wrote it. Package migrate makes a current Record of it.
type Stored struct {
	Edition int `json:"edition,omitempty"`
	Record
}

// maxDecoded bounds what a marker may unpack to. A real one is under a tenth of it.
const maxDecoded = 16 << 20

// What Find can say about a body besides its record.
var (
	ErrNone    = errors.New("the body has no driftbot marker")
	ErrNewer   = errors.New("a newer driftbot wrote this issue")
	ErrDamaged = errors.New("the marker is damaged")
)

// Heading is the body's first line. It names the issue a second time, in case the marker at the end is lost.
func (id Identity) Heading() string { return id.line("") }

func (id Identity) line(state string) string {
	key := strings.ReplaceAll(url.QueryEscape(id.Key), "%2F", "/")
	return fmt.Sprintf("<!-- driftbot:v%d %s=%s %s-->", Version, id.Kind, key, state)
}

// Marker is the body's last line. The state is in base64 because a "-->" in it would end the comment.
func (r Record) Marker() string {
	var packed bytes.Buffer
	writer := zlib.NewWriter(&packed)
	_ = json.NewEncoder(writer).Encode(Stored{Edition: edition, Record: r}) // plain data into memory
	_ = writer.Close()
	return r.line("state=" + base64.StdEncoding.EncodeToString(packed.Bytes()) + " ")
}

// markerLine is the part of a marker that is the same in every version, by which a newer one is recognised.
var markerLine = regexp.MustCompile(`^ {0,3}<!-- driftbot:v(\d+) (\w+)=(\S+)`)

// IsMarker reports whether the line is a heading or a marker.
func IsMarker(line string) bool {
	return strings.Contains(line, "<!-- driftbot:v") && markerLine.MatchString(line)
}

// Find reads the record in an issue's body. With ErrNewer or ErrDamaged, it still has its Identity.
// People paste one issue into another, so a whole marker beats a heading, and one that wrote this title beats the rest.
func Find(title, body string) (Stored, error) {
	var found Stored
	problem := ErrNone
	for line := range strings.Lines(body) {
		if !IsMarker(line) {
			continue
		}
		match := markerLine.FindStringSubmatch(line)
		key, err := url.QueryUnescape(match[3])
		if err != nil {
			continue
		}
		id := Identity{Kind: Kind(match[2]), Key: key}
		version, err := strconv.Atoi(match[1])
		newer := err != nil || version > Version
		packed, _, _ := strings.Cut(strings.TrimPrefix(line[len(match[0]):], " state="), " ")
		state, whole := unpack(packed)
		state.Identity = id
		switch {
		case whole && !newer && (problem != nil || state.Title == title && found.Title != title):
			found, problem = state, nil
		case errors.Is(problem, ErrNone) && newer:
			found.Identity, problem = id, ErrNewer
		case errors.Is(problem, ErrNone):
			found.Identity, problem = id, ErrDamaged
		}
	}
	return found, problem
}

func unpack(text string) (Stored, bool) {
	var stored Stored
	if text == "" { // a heading
		return stored, false
	}
	reader, err := zlib.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text)))
	if err != nil {
		return stored, false
	}
	data, err := io.ReadAll(io.LimitReader(reader, maxDecoded)) // reading to the end checks the checksum
	return stored, err == nil && json.Unmarshal(data, &stored) == nil
}
