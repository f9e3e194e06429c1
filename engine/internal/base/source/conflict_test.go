package source

import "testing"

func TestConflict(t *testing.T) {
	for content, want := range map[string]string{
		"<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n":                       "<<<<<<< HEAD",
		"x\r\n<<<<<<< ours\r\na\r\n||||||| base\r\n=======\r\n>>>>>>> b\r\n": "<<<<<<< ours",
		"a\n=======\nb\n>>>>>>> 1a2b3c (Raise the limit)":                    ">>>>>>> 1a2b3c (Raise the limit)",
		"a\n||||||| merged common ancestors\nb\n":                            "||||||| merged common ancestors",
		"k: |\n  <<<<<<< HEAD\n  a\n  =======\n  >>>>>>> topic\n":            "<<<<<<< HEAD",
		"<<<<<<<<<< HEAD\na\n==========\nb\n>>>>>>>>>> topic\n":              "<<<<<<<<<< HEAD",
		"<<<<<<<\na\n=======\nb\n>>>>>>>\n":                                  "<<<<<<<",
		"Heading\n=======\n":                                                 "",
		">>>>>>> Installing <<<<<<<\n":                                       "",
		">>>>>>>>>>>> Installing\n":                                          "",
		"# <<<<<<< HEAD\ngrep '>>>>>>> ' file\n":                             "",
		"<<<<<<<<<<\n=======\n>>>>>>>>>>\n":                                  "",
	} {
		got := ""
		if err := Conflict(NewFile("a", []byte(content)).Text()); err != nil {
			got = err.Span.String()
		}
		if got != want {
			t.Errorf("%q has its conflict at %q, want %q", content, got, want)
		}
	}
}
