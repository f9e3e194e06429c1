package pipeline

import (
	"cmp"
	"path"

	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// member is a launch with its identity.
type member struct {
	launch *model.Launch
	id     model.LaunchID
}

// numbering gives launches their identities. It counts those that are alike but for the ordinal.
type numbering map[model.LaunchID]int

func (n numbering) next(launch *model.Launch, node *model.Node, plan int) member {
	id := model.LaunchID{Node: node.ID(), Component: launch.Component, Path: launch.From.Path, Install: launch.From.Install, Plan: plan}
	ordinal := n[id]
	n[id]++
	id.Ordinal = ordinal
	return member{launch, id}
}

// members identifies launches that no plan gives. One without a node gets the set's, or else one that is in no cluster.
func (n numbering) members(launches []*model.Launch, files *fileSet) []member {
	members := make([]member, len(launches))
	for i, launch := range launches {
		if launch.Node == nil || files.node != nil {
			if files.project != nil {
				// The variants of a template share their launches, and are checked at the same time.
				launch = new(*launch)
			}
			launch.Node = cmp.Or(files.node, &model.Node{Name: nodeName(launch.From, files.project)})
		}
		if files.overlay != nil {
			launch.Node = files.inOverlay(launch.Node)
		}
		members[i] = n.next(launch, launch.Node, 0)
	}
	return members
}

// numberingAfter returns a numbering that goes on from the members of some groups.
func numberingAfter(groups []*group) numbering {
	n := numbering{}
	for _, g := range groups {
		for _, m := range g.members {
			m.id.Ordinal = 0
			n[m.id]++
		}
	}
	return n
}

// nodeName names the node of a file by the folder that stands for its machine, or else by the file itself.
func nodeName(file *model.File, project *judge.Project) string {
	switch {
	case file.Install == "" || file.Embedded:
		return file.Path
	case project == nil || file.Path == path.Join(file.Machine, path.Dir(file.Install), path.Base(file.Path)):
		return file.Machine
	}
	return path.Clean(project.Dir())
}
