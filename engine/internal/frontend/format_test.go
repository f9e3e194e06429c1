package frontend

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
)

func TestFormatGoesByContent(t *testing.T) {
	for _, test := range []struct {
		name, content string
		want          model.Format
	}{
		{"kubelet.conf", "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n", model.Documents},
		{"kubelet.env", "# drop-in\n[Service]\nEnvironment=A=b\n", model.Unit},
		{"kubelet.yaml", "export KUBELET_ARGS=\n", model.Env},
		{"kubelet", "--v=2\n", model.Flags},
		{"kubelet", "#!/bin/sh\nA=b\n", model.Script},
		{"kubelet", "#!/usr/bin/python3\nA=b\n", model.Other},
		{"kubelet.timer", "[Unit]\nDescription=x\n", model.Other},
		{"kubelet", "How to run the kubelet: read on\n", model.Other},
	} {
		if got := NewList().formatOf(&model.File{Place: model.Place{Path: test.name, Name: test.name}, Text: source.Plain(test.content)}); got != test.want {
			t.Errorf("%s with %q has format %d, want %d", test.name, test.content, got, test.want)
		}
	}
}
