module github.com/kubevet/kubevet

go 1.26
