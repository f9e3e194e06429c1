package model

// Doubt is a reason why a finding, or its fix, may not be right for the real component.
type Doubt struct {
	Kind DoubtKind
	// Detail is the part that varies. Each kind says what it holds, if anything.
	Detail string
}

// DoubtKind is the cause of a doubt.
type DoubtKind uint8

// The kinds of doubt. The zero Doubt is none.
const (
	NoDoubt DoubtKind = iota

	// SetElsewhere is a blamed setting that a file outside the tree may change. Detail completes "open because ...".
	SetElsewhere
	// OnWindows is a node that the catalog, which describes Linux, may not fit.
	OnWindows
	// NotInForce is a command line that starts nothing, as in a masked drop-in.
	NotInForce
	// OnlyPrints is a command that changes no node, so that its failure may not matter.
	OnlyPrints
	// UnusedText is a text that the program it is given to passes over.
	UnusedText
	// InSample is a file that no machine runs from. Detail says what it is, as "a test fixture".
	InSample
	// UnevaluatedTemplate is a template that was read without its control flow.
	UnevaluatedTemplate
	// MayBeOtherCluster is a blamed setting of a component that only its folder puts in the cluster. Detail is its file.
	MayBeOtherCluster

	// BeforeCatalog is a version, in Detail, that is older than the catalog, and may have a name or lack a check of its minors.
	BeforeCatalog
	// AfterCatalog is a version, in Detail, that is newer than the catalog, and may have a name that the catalog lacks.
	AfterCatalog
	// UnmeasuredEtcd is a version of etcd, in Detail, that the catalog does not have.
	UnmeasuredEtcd
	// AdviceForAssumedMinor is a fix that is right for the assumed minor in Detail, and may harm on the real one.
	AdviceForAssumedMinor

	// NeedsDefaults is an error that goes away without the defaults of an open component. Detail is as for SetElsewhere.
	NeedsDefaults
	// NeedsAssumedMinor is a fault that holds on the assumed minor in Detail, but not on every minor that can read its files.
	NeedsAssumedMinor
	// NeedsOneOfMinors is a fault that does not hold on all the minors that the tree states, which Detail lists.
	NeedsOneOfMinors
	// NeedsMinorOfClient is a fault that does not hold on every minor that the kubectl of the minor in Detail works with.
	NeedsMinorOfClient
	// NeedsEtcdMinor is a fault that does not hold on every minor that an etcd may be on. Detail is a clause that names them.
	NeedsEtcdMinor
	// NeedsMinorOfCondition is an error that does not hold on every minor, in a text whose condition may be about the version.
	NeedsMinorOfCondition

	// FixesDiffer is a fault that is certain, but whose fix is not the same on all its minors and nodes.
	FixesDiffer
)

// Unconfirmed reports whether the doubt says only that a second evaluation did not repeat an error.
func (k DoubtKind) Unconfirmed() bool {
	return k == NeedsDefaults || k.NeedsMinor() || k == NeedsMinorOfCondition
}

// NeedsMinor reports whether the doubt says that the fault depends on a version which is not known.
func (k DoubtKind) NeedsMinor() bool {
	return k == NeedsAssumedMinor || k == NeedsOneOfMinors || k == NeedsMinorOfClient || k == NeedsEtcdMinor
}
