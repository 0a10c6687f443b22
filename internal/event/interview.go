package event

// PlanDrafted holds an interview's plan back from the person until a critic has seen it.
type PlanDrafted struct {
	Plan Plan `json:"plan"`
}

// SpecSaved says where an interview's approved plan was written, or why it was not.
type SpecSaved struct {
	Path    string `json:"path,omitempty"` // relative to the workspace
	Failure string `json:"failure,omitempty"`
}

// Type implements Body.
func (PlanDrafted) Type() string { return "plan_drafted" }

// Type implements Body.
func (SpecSaved) Type() string { return "spec_saved" }
