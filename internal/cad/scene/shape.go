package scene

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"deskhand/internal/cad/brep"
	"deskhand/internal/cad/design"
	"deskhand/internal/cad/mesh"
	"deskhand/internal/cad/parasolid"
	"deskhand/internal/cad/project"
	"deskhand/sldfile"
)

// Shape is a part in one configuration.
//
// Its figures and triangles come from the exact bodies in its file. Only where those cannot be read does
// the display mesh serve, and then only if the file says that it is up to date.
type Shape struct {
	Model *design.Model
	// Index is its position in the scene's Shapes.
	Index int
	// Bodies are those that are shown, solids first. Hidden are the others that could be read, if they were asked for.
	Bodies, Hidden []Body
	HasHidden      bool
	// Exact is set when all of Bodies are. If not, Inexact says why, and Salvaged has those that could still be read.
	Exact    bool
	Inexact  string
	Salvaged []Body
	// Problem says why there is no shape to use at all. Doubt says why a mesh that is only good for a picture gives no figures.
	Problem, Doubt string
	// Mesh covers all the bodies, and SolidMesh only the solids. They are nil unless triangles were asked for.
	Mesh, SolidMesh *mesh.Mesh
	// Patches are those that the meshes of exact bodies refer to, and Tolerance is how far they may be from them.
	Patches   []*brep.Patch
	Tolerance float64
	// Masters are the parts that it derives from, the worst first.
	Masters []project.Master
	// StoredKg is the weight that the file records, and Color its main colour. Either may be nil.
	StoredKg     *float64
	Color        *sldfile.Color
	overriddenKg *float64
	// Painted is set when any part of the scene has a colour that its author chose.
	Painted bool
}

// Body is one solid or sheet of a part, with its figures.
type Body struct {
	Name string
	mesh.Body
	// Exact is nil for a piece of a display mesh.
	Exact *brep.Body
	// Doubt is the share by which an exact body's volume may be wrong.
	Doubt float64
}

// Needs says what a scene is loaded for. The zero value gives figures only.
type Needs struct {
	// Triangles gives the quality for a part of that size, or is nil for none.
	Triangles func(size float64) brep.Quality
	// OnlyThatQuality keeps a display mesh from standing in.
	OnlyThatQuality bool
	HiddenBodies    bool
	Colors          bool
	// AnyMesh lets a part with no usable shape be drawn from whatever display mesh its file has.
	AnyMesh bool
}

// ForViewing is fine enough for a picture that the part fills, and for finding overlaps.
func ForViewing(size float64) brep.Quality {
	return brep.Quality{Tolerance: max(0.02, min(0.1, size/1000)), Angle: 0.79}
}

// ForPrinting is finer than a printer prints.
func ForPrinting(float64) brep.Quality { return brep.Quality{Tolerance: 0.01, Angle: 0.262} }

func (s *Shape) open(ctx context.Context, proj *project.Project, needs Needs) {
	s.Problem = "its file cannot be read"
	switch s.Model.File.Status {
	case design.Missing, design.Library:
		s.Problem = "its file is missing"
	case design.Unreadable:
	default:
		if file, err := proj.OpenFile(s.Model.File); err == nil {
			defer file.Close()
			s.Problem = ""
			s.Read(ctx, file, needs)
			s.findMasters(proj, file)
		}
	}
	s.Inexact = cmp.Or(s.Inexact, s.Problem)
}

// findMasters passes over damage, which Read has met too.
func (s *Shape) findMasters(proj *project.Project, file *sldfile.File) {
	if c, err := project.SelectConfiguration(file, s.Model.File.Path, s.Model.Configuration); err == nil {
		s.Masters, _ = proj.Masters(file, s.Model.File.Path, c)
	}
}

// Stale says why a derived part's shape cannot be trusted, or gives "". A nil shape is not stale.
func (s *Shape) Stale() string {
	if s == nil || len(s.Masters) == 0 || !s.Masters[0].IsAhead() {
		return ""
	}
	return "it " + s.Masters[0].Verdict(s.Masters[0].Name)
}

// Read fills the shape from its file, in its model's configuration.
func (s *Shape) Read(ctx context.Context, file *sldfile.File, needs Needs) {
	configurations, err := file.Configurations()
	if err != nil {
		s.Problem = err.Error()
		return
	}
	active, _ := sldfile.FindConfiguration(configurations, "")
	wanted, found := sldfile.FindConfiguration(configurations, s.Model.Configuration)
	if err = errors.New("its file has no such configuration"); found {
		s.StoredKg, s.overriddenKg = storedWeight(file, wanted, s.Model.Properties), overriddenKg(file, wanted)
		err = s.readExact(ctx, file, wanted, needs)
	}
	if needs.Colors && wanted == active {
		if color, err := file.Color(); err == nil {
			s.Color = &color
		}
	}
	if s.Exact = err == nil; !s.Exact {
		s.Inexact, s.Salvaged, s.Bodies, s.Mesh, s.SolidMesh, s.Patches = err.Error(), s.Bodies, nil, nil, nil, nil
		if errors.Is(err, sldfile.ErrNotStored) {
			s.Inexact = "the shape of configuration " + wanted.Name + " is not stored in its file"
		}
		if needs.OnlyThatQuality || errors.Is(err, brep.ErrTooFine) {
			s.Problem = s.Inexact
		} else {
			s.readMesh(file, wanted, active, needs.AnyMesh)
		}
	}
}

func (s *Shape) readExact(ctx context.Context, file *sldfile.File, c sldfile.Configuration, needs Needs) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // one odd part must not sink an assembly
			s.Bodies, err = nil, fmt.Errorf("swx failed on its bodies: %v", cause)
		}
	}()
	stored, err := parasolid.Read(ctx, file, c)
	if err != nil {
		return err
	}
	var lost []string
	for i, one := range stored {
		if s.HasHidden = s.HasHidden || one.Hidden; one.Hidden && !needs.HiddenBodies {
			continue
		}
		body, err := measured(ctx, one, i)
		switch {
		case one.Hidden && err == nil:
			s.Hidden = append(s.Hidden, body)
		case one.Hidden:
		case err == nil:
			s.Bodies = append(s.Bodies, body)
		default:
			lost = append(lost, fmt.Sprintf("%s (%v)", body.Name, err))
		}
	}
	s.Bodies = solidsFirst(s.Bodies)
	switch {
	case lost != nil:
		return errors.New("it has a body that cannot be read: " + design.Some(lost))
	case s.Bodies == nil:
		if _, err := file.Mesh(); !errors.Is(err, sldfile.ErrAbsent) {
			return errors.New("it shows something that is not an exact body")
		}
	case needs.Triangles != nil:
		return s.tessellate(ctx, needs.Triangles(s.Whole().Box.Size().Length()))
	}
	return nil
}

func measured(ctx context.Context, stored parasolid.Body, position int) (Body, error) {
	exact, err := stored.Decode()
	body := Body{Name: cmp.Or(stored.Name, bodyName(position)), Exact: exact}
	if err != nil {
		return body, err
	}
	measures, err := exact.Measure(ctx)
	if err == nil {
		body.Body = mesh.Body{Box: exact.Box(mesh.Unmoved()), Area: measures.Area, Solid: exact.Solid, Mass: measures.Solid}
		body.Doubt = measures.Doubt
	}
	return body, err
}

func bodyName(position int) string { return "Body" + strconv.Itoa(position+1) }

func solidsFirst(bodies []Body) []Body {
	isSheet := func(b Body) bool { return !b.Solid }
	return append(slices.DeleteFunc(slices.Clone(bodies), isSheet), slices.DeleteFunc(bodies, func(b Body) bool { return b.Solid })...)
}

func (s *Shape) tessellate(ctx context.Context, quality brep.Quality) error {
	var facets mesh.Facets
	var ends []int
	s.Mesh, s.SolidMesh, s.Patches, s.Tolerance = nil, nil, nil, quality.Tolerance
	for i, body := range s.Bodies {
		if err := brep.Tessellate(ctx, body.Exact.Patches, quality, &facets); err != nil {
			return fmt.Errorf("%s cannot be made into triangles: %w", body.Name, err)
		}
		s.Patches, ends = append(s.Patches, body.Exact.Patches...), append(ends, len(facets.Triangles))
		if body.Solid && (i+1 == len(s.Bodies) || !s.Bodies[i+1].Solid) {
			s.SolidMesh = mesh.Of(facets, true, ends...)
		}
	}
	if s.Mesh = s.SolidMesh; !s.Bodies[len(s.Bodies)-1].Solid {
		s.Mesh = mesh.Of(facets, false, ends...)
	}
	return nil
}

// Refined is an exact shape with triangles of another quality.
func (s *Shape) Refined(ctx context.Context, quality brep.Quality) (*Shape, error) {
	refined := *s
	return &refined, refined.tessellate(ctx, quality)
}

func (s *Shape) readMesh(file *sldfile.File, wanted, active sldfile.Configuration, anyMesh bool) {
	faces, err := file.Mesh()
	var stored *mesh.Mesh
	if err == nil {
		stored, err = mesh.New(faces)
	}
	switch {
	case errors.Is(err, sldfile.ErrAbsent):
		s.Problem = s.Inexact
	case err != nil:
		s.Problem = s.Inexact + ", and " + err.Error()
	case wanted != active:
		s.Doubt = s.Inexact + ", and its mesh is that of another configuration, " + active.Name
	case !file.MeshIsCurrent(active):
		s.Doubt = s.Inexact + ", and its mesh may be of an older shape"
	}
	if s.Doubt != "" && !anyMesh {
		s.Problem, s.Doubt = s.Doubt, ""
	}
	if s.Problem == "" {
		s.useMesh(stored)
	}
}

func (s *Shape) useMesh(m *mesh.Mesh) {
	if s.Mesh = m; s.Doubt != "" {
		return
	}
	for i, body := range m.Bodies {
		s.Bodies = append(s.Bodies, Body{Name: bodyName(i), Body: body})
	}
	if m.IsSolid() {
		s.SolidMesh = m
	}
}

// IsEmpty is true for a part that is known to show no body, such as a layout sketch.
func (s *Shape) IsEmpty() bool { return s.Exact && len(s.Bodies) == 0 }

// NoFigures says why a shape has no size or area, or gives "".
func (s *Shape) NoFigures() string { return cmp.Or(s.Problem, s.Doubt) }

// NotSolid says why a shape has no volume, or gives "".
func (s *Shape) NotSolid() string {
	switch {
	case s.NoFigures() != "" || s.IsEmpty():
		return s.NoFigures()
	case s.Exact && !s.Bodies[0].Solid:
		return "it has only surface bodies"
	case !s.Exact && !s.Mesh.IsSolid():
		return "its mesh is not closed, as with a surface body"
	}
	return ""
}

// Counted gives the bodies that make up the part's figures. Surface bodies beside exact solids are only aids to modelling.
func (s *Shape) Counted() []Body {
	if sheets := slices.IndexFunc(s.Bodies, func(b Body) bool { return !b.Solid }); s.Exact && sheets > 0 {
		return s.Bodies[:sheets]
	}
	return s.Bodies
}

// Whole sums the counted bodies.
func (s *Shape) Whole() mesh.Body {
	whole := mesh.Body{Box: mesh.EmptyBox(), Solid: true}
	for _, body := range s.Counted() {
		whole.Absorb(body.Body)
	}
	return whole
}
