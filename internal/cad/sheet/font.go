package sheet

import (
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// Font is a TrueType font.
type Font struct {
	Name string
	Bold bool
	Data []byte
	face *sfnt.Font
}

// fontUnits is the size at which glyphs are measured.
const fontUnits = fixed.Int26_6(2048)

func newFont(name string, bold bool, data []byte) *Font {
	face, err := sfnt.Parse(data)
	if err != nil {
		return nil
	}
	return &Font{name, bold, data, face}
}

var (
	regular = sync.OnceValue(func() *Font { return newFont("regular", false, goregular.TTF) })
	bold    = sync.OnceValue(func() *Font { return newFont("bold", true, gobold.TTF) })
	// systemFonts are read only when a text needs more than Latin, Greek and Cyrillic.
	systemFonts = sync.OnceValue(func() (fonts []*Font) {
		paths := []string{
			"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf",
			"/System/Library/Fonts/Supplemental/Arial Unicode.ttf",
		}
		if windows := os.Getenv("SystemRoot"); windows != "" {
			for _, name := range []string{"arial.ttf", "tahoma.ttf", "seguisym.ttf", "simhei.ttf", "malgun.ttf"} {
				paths = append(paths, filepath.Join(windows, "Fonts", name))
			}
		}
		for _, path := range paths {
			data, _ := os.ReadFile(path) // most are absent
			if f := newFont(filepath.Base(path), false, data); f != nil {
				fonts = append(fonts, f)
			}
		}
		return fonts
	})
)

func (f *Font) glyph(r rune) sfnt.GlyphIndex {
	index, _ := f.face.GlyphIndex(nil, r) // 0 stands for none
	return index
}

// fontFor gives nil if no font has the character. The PDF library takes none past 16 bits.
func fontFor(r rune, isBold bool) *Font {
	own := regular
	if isBold {
		own = bold
	}
	if own().glyph(r) != 0 {
		return own()
	}
	for _, f := range systemFonts() {
		if r <= 0xFFFF && f.glyph(r) != 0 {
			return f
		}
	}
	return nil
}

// Measure gives the width of a text in ems.
func (f *Font) Measure(text string) (width float64) {
	var buffer sfnt.Buffer
	for _, r := range text {
		advance, _ := f.face.GlyphAdvance(&buffer, f.glyph(r), fontUnits, font.HintingNone)
		width += float64(advance) / float64(fontUnits)
	}
	return width
}
