package sheet

import (
	"strings"
	"testing"

	"deskhand/sldfile"
)

func TestLettersStandInTheOrderInWhichTheyAreSeen(t *testing.T) {
	for _, c := range []struct {
		typed       string
		rightToLeft bool
		want        string
	}{
		{"M5 (x2)", false, "M5 (x2)"},
		{"אב 12.5 גד", true, "דג 12.5 בא"},
		{"אב (גד) M5", true, "M5 (דג) בא"},
		{"see אב 12 גד now", false, "see דג 12 בא now"},
		{"Rev/אב", false, "Rev/בא"},
	} {
		var letters []letter
		for _, r := range c.typed {
			letters = append(letters, letter{typed: r, shown: r})
		}
		var got strings.Builder
		for _, l := range leftToRight(letters, c.rightToLeft) {
			got.WriteRune(l.shown)
		}
		if got.String() != c.want {
			t.Errorf("%+q stands as %+q, not %+q", c.typed, got.String(), c.want)
		}
	}
}

// The forms are those of Unicode's chart of Arabic Presentation Forms-B.
func TestArabicLettersAreJoined(t *testing.T) {
	for typed, want := range map[string]string{
		"\u0642\u0637\u0631":             "\uFED7\uFEC4\uFEAE",           // initial, medial, final
		"\u0641\u0648\u0644\u0627\u0630": "\uFED3\uFEEE\uFEFB\x00\uFEAB", // waw joins nothing after it; lam and alef are one
		"\u0633\u0644\u0627\u0645":       "\uFEB3\uFEFC\x00\uFEE1",
		"\u0645\u064F\u0645 \u0645":      "\uFEE3\u064F\uFEE2 \uFEE1", // a vowel does not part two letters, and a space does
	} {
		if got := string(joinArabic([]rune(typed))); got != want {
			t.Errorf("%+q is shown as %+q, not %+q", typed, got, want)
		}
	}
}

func TestAPhraseKeepsItsStoredPlaceAndWidth(t *testing.T) {
	var s Sheet
	run := sldfile.Run{Font: sldfile.Font{Size: 0.004, Italic: true}, At: sldfile.Point{0.01, 0.02}, Text: " a b  c"}
	run.Advances = []float64{0.001, 0.002, 0.001, 0.003, 0.001, 0.001, 0.004}
	s.addRun(run, "")
	if len(s.Texts) != 2 || s.Flaws != nil {
		t.Fatalf("the texts are %+v, and the flaws %q", s.Texts, s.Flaws)
	}
	if a, b := s.Texts[0], s.Texts[1]; a.Text != "a b" || a.At.X != 11 || a.Length != 6 || !a.Italic || b.At.X != 19 || b.Length != 4 {
		t.Errorf("they are %+v and %+v", a, b)
	}
}

func TestEachToleranceHasASymbolOfItsOwn(t *testing.T) {
	seen := map[string]string{}
	for name := range strings.FieldsSeq("STRAIGHT FLAT CIRC CYL LPROF SPROF PARA PERP ANGULAR POSI CONC SYMMETRY SRUN TRUN") {
		s := Sheet{Size: Point{10, 10}}
		s.addRun(sldfile.Run{Font: sldfile.Font{Size: 0.005}, At: sldfile.Point{0.001, 0.002}, Symbol: "IGTOL-" + name}, "")
		picture := string(s.Image(100, 100).Pix)
		if s.Flaws != nil || s.Paths == nil || seen[picture] != "" {
			t.Errorf("%s has the flaws %q, or looks like %q", name, s.Flaws, seen[picture])
		}
		seen[picture] = name
	}
}
