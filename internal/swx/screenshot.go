package swx

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/image/draw"

	"deskhand/internal/bridge/verb"
	"deskhand/internal/bridge/watch"
	"deskhand/internal/desktop"
)

// safeSide is the longest side of a picture that every model takes.
const safeSide = 1568

// capture takes a window of SOLIDWORKS by its handle, or with 0 its frame.
func (sw *solidworks) capture(ctx context.Context, handle int64) (*image.RGBA, error) {
	w, err := sw.ownWindow(ctx, handle)
	if err != nil {
		return nil, err
	}
	all, _ := sw.machine.Windows()
	for _, seen := range all {
		if seen.Handle == w.Handle && (seen.Minimised || seen.Hung) { // a hung one would hold up the call
			return nil, verb.Fail("window_not_drawn", "the window is %s, so it cannot be drawn", undrawn(seen)).
				WithHint("render draws the model without it.")
		}
	}
	return sw.machine.Capture(w.Handle)
}

func undrawn(w desktop.Window) string {
	if w.Hung {
		return "not responding"
	}
	return "minimised"
}

type screenshotIn struct {
	Handle     int64           `json:"hwnd" doc:"a window from window_info; the frame by default"`
	OutputPath verb.OutputPath `json:"outputPath" arg:"positional" doc:"a new PNG file; one in the data folder by default"`
}

func (in screenshotIn) Validate() error {
	if in.OutputPath != "" && !strings.EqualFold(filepath.Ext(string(in.OutputPath)), ".png") {
		return errors.New("outputPath must end in .png")
	}
	return nil
}

type screenshotOut struct {
	FullPath string `json:"fullPath"`
	SafePath string `json:"safePath" doc:"the same, or a smaller copy that a model can take"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
}

func (out screenshotOut) Picture() string { return out.SafePath }

func (sw *solidworks) screenshot() verb.Verb {
	return verb.Def[screenshotIn, screenshotOut]{
		Name: "screenshot", Aliases: []string{"take_screenshot"},
		Summary: "Take a picture of a SOLIDWORKS window, and of no other, without raising it.",
		Plan:    verb.Always[screenshotIn](byWindows(verb.Read)),
		Run: func(ctx context.Context, call *verb.Call, in screenshotIn) (out screenshotOut, err error) {
			picture, err := sw.capture(ctx, in.Handle)
			if err != nil {
				return out, err
			}
			write := func(path string, picture image.Image) (_ string, err error) {
				if path == "" {
					if path, err = call.Scratch("solidworks.png"); err != nil {
						return "", err
					}
				}
				return path, call.WriteFile(path, func(w io.Writer) error { return png.Encode(w, picture) })
			}
			out.Width, out.Height = picture.Rect.Dx(), picture.Rect.Dy()
			out.FullPath, err = write(string(in.OutputPath), picture)
			if out.SafePath = out.FullPath; err == nil && max(out.Width, out.Height) > safeSide {
				small := image.NewRGBA(image.Rectangle{Max: picture.Rect.Size().Mul(safeSide).Div(max(out.Width, out.Height))})
				draw.CatmullRom.Scale(small, small.Rect, picture, picture.Rect, draw.Src, nil)
				out.SafePath, err = write("", small)
			}
			return out, err
		},
	}
}

func (sw *solidworks) watch() verb.Verb {
	return verb.Def[watch.Options, watch.View]{
		Name:    "watch",
		Summary: "Give the user an address at which their own browser shows the SOLIDWORKS window, live.",
		Details: "It only shows, works for this user on this machine, and expires. `open` raises their browser, so it needs the write opt-in.",
		Plan:    func(in watch.Options) verb.Plan { return byWindows(in.Effect()) },
		Run: func(ctx context.Context, call *verb.Call, in watch.Options) (watch.View, error) {
			if _, err := sw.ownWindow(ctx, 0); err != nil && !in.Stop {
				return watch.View{}, err
			}
			return sw.views.Watch(ctx, sw.ab.For(call.Caller), watch.Subject{Title: hostApp, Source: sw.film}, in)
		},
	}
}

// film shows the frame whenever it has changed. While it cannot be drawn, the last picture stays.
func (sw *solidworks) film(ctx context.Context, show func([]byte)) error {
	var last []byte
	for ticks := time.Tick(time.Second / 2); ; {
		picture, err := sw.capture(ctx, 0)
		if verb.HasCode(err, codeNotAttributed) {
			return err
		}
		if err == nil && !bytes.Equal(picture.Pix, last) {
			var encoded bytes.Buffer
			if err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 85}); err != nil {
				return err
			}
			show(encoded.Bytes())
			last = picture.Pix
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return nil
		}
	}
}
