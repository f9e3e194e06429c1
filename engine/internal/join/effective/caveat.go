package effective

import "github.com/kubevet/kubevet/engine/internal/model"

// Caveat returns the strongest caveat of the component's files.
func (c *Component) Caveat() model.Caveat {
	caveat := model.NoCaveat
	if c.Launch.Conditional {
		caveat = model.Conditional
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
	case c.Caveat() == model.Unused:
		return "nothing uses this text"
	case c.Caveat() == model.Templated:
		return "the template's control flow is not evaluated"
	default:
		return ""
	}
}
