package parity

import (
	"context"
	"crypto/tls"
	"io"
	"net/http"
	"path/filepath"
	"strings"
)

// apiClient talks to the API server on a cluster's loopback interface, as its administrator.
type apiClient struct {
	client *http.Client
	// anonymous serves where a trial has taken away the trust in that certificate.
	anonymous *http.Client
}

func newAPIClient(fixtures string) (apiClient, error) {
	pair, err := tls.LoadX509KeyPair(filepath.Join(fixtures, "tls.crt"), filepath.Join(fixtures, "tls.key"))
	if err != nil {
		return apiClient{}, err
	}
	// A trial's server may make a certificate of its own.
	client := func(pairs ...tls.Certificate) *http.Client {
		return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{Certificates: pairs, InsecureSkipVerify: true}}}
	}
	return apiClient{client(pair), client()}, nil
}

// call sends YAML, and gives the status and the text of the answer, or 0 and why there is none.
func (a apiClient) call(ctx context.Context, method, path, body string) (int, string) {
	request, err := http.NewRequestWithContext(ctx, method, "https://127.0.0.1:6443"+path, strings.NewReader(body))
	if err != nil {
		return 0, err.Error()
	}
	request.Header.Set("Content-Type", "application/yaml")
	response, err := a.client.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err.Error()
	}
	return response.StatusCode, strings.TrimSpace(string(text))
}

// unready says why the server is not ready, or nothing if it is. No KMS plugin answers, so those checks do not count.
func (a apiClient) unready(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 20*tick)
	defer cancel()
	status, text := a.call(ctx, http.MethodGet, "/readyz?exclude=kms-providers&exclude=kms-provider-0&exclude=kms-provider-1", "")
	if status == http.StatusUnauthorized && a.anonymous != nil {
		return apiClient{client: a.anonymous}.unready(ctx)
	}
	if status == http.StatusOK {
		return ""
	}
	var failed []string
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "[+]") {
			failed = append(failed, strings.TrimSpace(line))
		}
	}
	return strings.Join(append(failed, http.StatusText(status)), " ")
}
