package parity

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"time"

	"golang.org/x/tools/txtar"
)

// WriteKeys puts tls.crt and tls.key in dir. The one self-signed pair serves every purpose.
func WriteKeys(dir string) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: "parity", Organization: []string{"system:masters"}},
		IPAddresses:           []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().AddDate(1, 0, 0),
		IsCA:                  true,
		BasicConstraintsValid: true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return err
	}
	private, err := x509.MarshalECPrivateKey(key)
	if err != nil {
		return err
	}
	return writeFiles(dir, map[string]string{
		"tls.crt": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
		"tls.key": string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: private})),
	})
}

// WriteMachine puts in dir the files of an archive that describes a machine to the kubelet.
func WriteMachine(dir string, archive []byte) error {
	files, err := txtar.FS(txtar.Parse(archive))
	if err != nil {
		return err
	}
	return os.CopyFS(dir, files)
}

// ServeRuntime plays a container runtime on cri.sock in dir, until it is closed. The kubelet checks
// its evictions and reservations only once a runtime has answered, and any answer will do.
func ServeRuntime(dir string) (io.Closer, error) {
	listener, err := net.Listen("unix", filepath.Join(dir, "cri.sock"))
	if err != nil {
		return nil, err
	}
	server := &http.Server{Handler: http.HandlerFunc(answer), Protocols: new(http.Protocols)}
	server.Protocols.SetUnencryptedHTTP2(true)
	go server.Serve(listener) //nolint:errcheck // It ends with ErrServerClosed.
	return server, nil
}

// answer ends any gRPC call with success. Only the version of the API is not an empty message.
func answer(w http.ResponseWriter, r *http.Request) {
	var message []byte
	if path.Base(r.URL.Path) == "Version" {
		for i, text := range []string{"0.1.0", "mock", "1.0.0", "v1"} {
			// In protobuf a string is its field's number and type, its length and its bytes.
			message = append(append(message, byte((i+1)<<3|2), byte(len(text))), text...)
		}
	}
	_, _ = io.Copy(io.Discard, r.Body)
	w.Header().Set("Content-Type", "application/grpc")
	w.Header().Set(http.TrailerPrefix+"Grpc-Status", "0")
	_, _ = w.Write(append([]byte{0, 0, 0, 0, byte(len(message))}, message...)) // no compression, and the length
}
