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

// Doubt returns the reason why no finding about the component is certain, or the zero Doubt.
func (c *Component) Doubt() model.Doubt {
	switch {
	case c.Launch.Dormant && !c.Launch.Conditional:
		return model.Doubt{Kind: model.NotInForce}
	case c.Launch.Command.OnlyPrints():
		return model.Doubt{Kind: model.OnlyPrints}
	case c.Caveat() == model.Unused:
		return model.Doubt{Kind: model.UnusedText}
	case c.Caveat() == model.Templated:
		return model.Doubt{Kind: model.UnevaluatedTemplate}
	default:
		return model.Doubt{}
	}
}
