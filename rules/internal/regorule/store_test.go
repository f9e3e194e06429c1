package regorule

import (
	"testing"

	"github.com/open-policy-agent/opa/v1/storage"
)

func TestStoreReadsInATransactionAndRefusesWrites(t *testing.T) {
	store, path := &inputStore{input: map[string]any{"minor": int64(34)}}, storage.Path{inputKey, "minor"}
	if err := storage.WriteOne(t.Context(), store, storage.ReplaceOp, path, int64(35)); err == nil {
		t.Error("a write succeeds")
	}
	if got, err := storage.ReadOne(t.Context(), store, path); err != nil || got != int64(34) {
		t.Errorf("a read gives %v, %v; want 34", got, err)
	}
}
