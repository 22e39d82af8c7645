package review

import (
	"deskhand/internal/cad/check"
	"deskhand/internal/cad/compare"
	"deskhand/internal/cad/scene"
)

// pageData is what the page's scripts read. page/data.d.ts describes it to them.
type pageData struct {
	Title       string           `json:"title"`
	Subtitle    string           `json:"subtitle"`
	MassKg      float64          `json:"massKg"`
	Masses      []massLine       `json:"masses"`
	MassLeftOut []scene.Omission `json:"massLeftOut"`
	Instances   int              `json:"instanceCount"`
	Columns     []string         `json:"columns"`
	Rows        []row            `json:"rows"`
	// Geometry is the arrays of all the shapes, one after another, in gzip.
	Geometry     []byte           `json:"geometry"`
	Shapes       []shape          `json:"shapes"`
	Parts        []part           `json:"parts"`
	NotDrawn     []scene.Omission `json:"notDrawn"`
	MissingFiles int              `json:"missingFiles"`
	Clashes      []clashGroup     `json:"clashes"`
	Unchecked    []scene.Omission `json:"unchecked"`
	Findings     []finding        `json:"findings"`
	Earlier      string           `json:"earlier"`
	Changes      []change         `json:"changes"`
	NotCompared  []string         `json:"notCompared"`
	StillPicture []byte           `json:"still"`
}

type row struct {
	Item          string   `json:"item"`
	PartNumber    string   `json:"partNumber"`
	FileName      string   `json:"fileName"`
	Configuration string   `json:"configuration"`
	Description   string   `json:"description"`
	Material      string   `json:"material"`
	Quantity      *float64 `json:"quantity"`
	EachKg        *float64 `json:"eachKg"`
	TotalKg       *float64 `json:"totalKg"`
	Assumed       bool     `json:"assumed"`
	Thumbnail     []byte   `json:"thumbnail"`
	Values        []string `json:"values"`
	// Holes is nil where they are not known.
	Holes   []string `json:"holes"`
	Drawing *drawing `json:"drawing"`
	Parts   []int    `json:"parts"`
}

// massLine is the instances of one part, or of a sub-assembly whose mass was given. The lines add up to the total.
type massLine struct {
	Name      string  `json:"name"`
	Instances int     `json:"instances"`
	Kg        float64 `json:"kg"`
	Given     bool    `json:"given"`
	Assumed   bool    `json:"assumed"`
	Parts     []int   `json:"parts"`
}

// shape counts its little-endian arrays in the Geometry. They are a float32 position and then four int8 of normal for each vertex,
// three uint32 for each triangle, two for each edge, and one for each triangle's face.
type shape struct {
	Vertices  int           `json:"vertices"`
	Triangles int           `json:"triangles"`
	Edges     int           `json:"edges"`
	Faces     []*face       `json:"faces"`
	Solid     bool          `json:"solid"`
	Color     [3]float64    `json:"color"`
	Box       [2][3]float64 `json:"box"`
	// CutColor tells neighbours apart in a section, though their author gave them one colour.
	CutColor [3]float64 `json:"cutColor"`
}

// face is an exact plane or cylinder. Any other is nil.
type face struct {
	// Point is on the plane or on the axis, and Direction is the outward normal or the axis.
	Point     [3]float64 `json:"point"`
	Direction [3]float64 `json:"direction"`
	Diameter  float64    `json:"diameter,omitempty"`
	Hole      bool       `json:"hole,omitempty"`
}

type part struct {
	Name    string      `json:"name"`
	Shape   int         `json:"shape"`
	Matrix  [16]float64 `json:"matrix"`
	Explode [3]float64  `json:"explode"`
	Hidden  bool        `json:"hidden,omitempty"`
	// Earlier marks a part of the earlier revision, which only a change shows.
	Earlier bool `json:"earlier,omitempty"`
}

type clashGroup struct {
	Names  [2]string   `json:"names"`
	Volume float64     `json:"volumeMm3"`
	Thread bool        `json:"thread"`
	Places []clashPair `json:"places"`
}

type clashPair struct {
	Parts [2]int        `json:"parts"`
	Box   [2][3]float64 `json:"box"`
}

type finding struct {
	Severity check.Severity `json:"severity"`
	Files    []string       `json:"files"`
	Text     string         `json:"text"`
	Parts    []int          `json:"parts"`
}

type change struct {
	compare.Change
	Parts []int `json:"parts"`
}
