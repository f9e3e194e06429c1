package rules

import "fmt"

// Level says how severe a finding is. Note < Warning < Error.
type Level int

// The levels. The zero Level is none of them.
const (
	Note    Level = iota + 1 // advice
	Warning                  // the component starts, but a setting is ignored, deprecated or insecure
	Error                    // the component refuses to start, or provably cannot do its job
)

// ParseLevel reads "note", "warning" or "error".
func ParseLevel(name string) (Level, error) {
	for level := Note; level <= Error; level++ {
		if level.String() == name {
			return level, nil
		}
	}
	return 0, fmt.Errorf("level %q is not error, warning or note", name)
}

// String gives the level's name.
func (l Level) String() string {
	switch l {
	case Note:
		return "note"
	case Warning:
		return "warning"
	case Error:
		return "error"
	}
	return "none"
}

// MarshalText gives the level's name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a level's name.
func (l *Level) UnmarshalText(name []byte) (err error) {
	*l, err = ParseLevel(string(name))
	return err
}
