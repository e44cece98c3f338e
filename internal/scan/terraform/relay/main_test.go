package relay_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"driftbot/internal/scan/terraform/relay"
)

// TestMain lets the test's own program play both the provider and the tool, since the relay looks at the process that calls it.
func TestMain(m *testing.M) {
	switch {
	case os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != "":
		log.Fatal(playProvider())
	case os.Getenv(relay.Variable) != "":
		playTool(os.Args[1:])
	default:
		m.Run()
	}
}

func plainHTTP2() *http.Protocols {
	var protocols http.Protocols
	protocols.SetUnencryptedHTTP2(true)
	return &protocols
}

func field(number protowire.Number, content string) string {
	return string(protowire.AppendString(protowire.AppendTag(nil, number, protowire.BytesType), content))
}

func framed(message string) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message))), message...)
}

// playProvider notes each call in the file "calls" of its folder. It has two types, refuses to read either, and crashes at an import.
func playProvider() error {
	socket := filepath.Join(os.Getenv("PLUGIN_UNIX_SOCKET_DIR"), fmt.Sprint(os.Getpid()))
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	calls, err := os.OpenFile("calls", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	schemaIsOptional := field(6, "\x10\x01")
	replies := map[string]string{
		"GetProviderSchema": field(2, field(1, "toy_used")) + field(2, field(1, "toy_unused")) + schemaIsOptional,
		"ReadResource":      field(2, field(2, "Deprecated")) + field(2, field(2, "Plugin schema access denied")),
		"CallFunction":      field(1, fmt.Sprintf("%s_%d", os.Getenv("ROLE"), os.Getpid())),
	}
	fmt.Printf("1|6|unix|%s|grpc\n", socket)
	server := http.Server{Protocols: plainHTTP2(), Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		method := path.Base(r.URL.Path)
		if method == "ImportResourceState" {
			os.Exit(1)
		}
		if strings.HasPrefix(r.URL.Path, "/tfplugin6.") {
			_, _ = fmt.Fprintln(calls, method)
		}
		w.Header().Set("Grpc-Status", "0")
		_, _ = w.Write(framed(replies[method]))
	})}
	return server.Serve(listener)
}

// playTool makes one connection for each argument, and on it the calls that the argument lists.
// It prints each status and the names in each reply.
func playTool(connections []string) {
	var settings map[string]struct {
		Addr struct{ Network, String string }
	}
	if err := json.Unmarshal([]byte(os.Getenv(relay.Variable)), &settings); err != nil {
		log.Fatal(err)
	}
	at := settings[toy.Address].Addr
	for _, methods := range connections {
		dial := func(string, string) (net.Conn, error) { return net.Dial(at.Network, at.String) }
		client := http.Client{Transport: &http.Transport{Protocols: plainHTTP2(), Dial: dial}}
		for method := range strings.FieldsSeq(methods) {
			response, err := client.Post("http://relay/tfplugin6.Provider/"+method, "application/grpc", bytes.NewReader(framed("")))
			if err != nil {
				log.Fatal(err)
			}
			body, _ := io.ReadAll(response.Body)
			_ = response.Body.Close()
			fmt.Println(response.Trailer.Get("Grpc-Status"), regexp.MustCompile(`toy_[a-z]+|reader_\d+`).FindAllString(string(body), -1))
		}
	}
}
