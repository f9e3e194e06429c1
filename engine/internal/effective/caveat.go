package effective

import "github.com/kubevet/kubevet/engine/internal/fragment"

// Caveat returns the strongest caveat of the component's files.
func (c *Component) Caveat() fragment.Caveat {
	caveat := fragment.NoCaveat
	if c.Launch.Conditional {
		caveat = fragment.Conditional
	}
	for _, file := range c.Files {
		caveat = max(caveat, file.Caveat)
	}
	return caveat
}

// Doubt says why no finding about the component is certain. It is empty if there is no such reason.
func (c *Component) Doubt() string {
	switch {
	case c.Launch.Dormant && !c.Launch.Conditional:
		return "this command line is not in force"
	case c.Caveat() == fragment.Unused:
		return "nothing uses this text"
	case c.Caveat() == fragment.Templated:
		return "the template's control flow is not evaluated"
	default:
		return ""
	}
}
