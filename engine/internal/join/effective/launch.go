package effective

import (
	"strconv"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/join/schema"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// describeLaunch adds what the launcher knows: the environment, the container and its remarks.
func (j *joiner) describeLaunch() {
	env := setting.NewObject()
	env.Certainty = j.flags.Certainty
	for name, value := range j.Launch.Env {
		env.Fields[name] = setting.Scalar(setting.String, value.String(), setting.Origin{Name: name, Value: value})
	}
	j.Root.Fields[Env] = env
	if container := j.Launch.Container; container != nil {
		j.Root.Fields[Container] = describeContainer(container)
	}
	for _, remark := range j.Launch.Remarks {
		origin := setting.At(remark.Span)
		if remark.Key.Len() > 0 {
			origin = setting.Origin{Key: remark.Key}
		}
		origin.Name, origin.Related = source.Display(remark.Name), remark.Related
		fact := j.facts.Add(remark.Kind, origin).With("name", remark.Name).With("value", remark.Value).With("cause", remark.Cause)
		if remark.Suggestion != "" {
			fact.With("suggestion", remark.Suggestion)
		}
		if remark.By != "" {
			fact.With("by", remark.By)
		}
	}
}

// NoteOtherManifest records that another static pod of the machine runs the same component.
func (c *Component) NoteOtherManifest(other *model.Launch) {
	setting.Facts{Setting: c.Section(Facts)}.Add("rivalManifests", setting.At(c.Launch.Anchor)).
		With("name", other.From.Name).Relating(other.Anchor, "the other pod")
}

func describeContainer(container *model.Container) *setting.Setting {
	described := setting.NewObject()
	described.Fields["image"] = setting.Scalar(setting.String, container.Image.String(), setting.Origin{Name: "image", Value: container.Image})
	described.Fields["stock"] = &setting.Setting{Kind: setting.Bool, Text: strconv.FormatBool(container.Stock)}
	described.Fields["inCluster"] = &setting.Setting{Kind: setting.Bool, Text: strconv.FormatBool(container.InCluster)}
	if container.Spec != nil {
		described.Fields["spec"] = schema.Untyped(container.Spec)
	}
	return described
}
