package watch

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"time"
)

// Poll is the Source of something that can only be captured now and then. An error of capture ends
// the view; a nil picture is passed over.
func Poll(every time.Duration, capture func(context.Context) (image.Image, error)) Source {
	return func(ctx context.Context, show func([]byte)) error {
		var last []byte
		for {
			picture, err := capture(ctx)
			var encoded bytes.Buffer
			if err == nil && picture != nil {
				err = jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 85})
			}
			if err != nil {
				return err
			}
			if picture != nil && !bytes.Equal(encoded.Bytes(), last) {
				last = encoded.Bytes()
				show(last)
			}
			select {
			case <-time.After(every):
			case <-ctx.Done():
				return nil
			}
		}
	}
}
