package cdp

import (
	"context"
	"encoding/base64"
	"io"
)

// Copy writes the whole stream to w and closes it.
func (st Stream) Copy(ctx context.Context, s *Session, w io.Writer) error {
	defer IOClose.Send(s, StreamHandle{Handle: st.Stream})
	for {
		piece, err := IORead.Do(ctx, s, StreamHandle{Handle: st.Stream, Size: 1 << 20})
		if err != nil {
			return err
		}
		data, err := Decode(piece.Data, piece.Base64Encoded)
		if err != nil {
			return err
		}
		if _, err := w.Write(data); err != nil || piece.EOF {
			return err
		}
	}
}

// Decode returns the bytes of a body, which the browser sends as text or as base64.
func Decode(data string, isBase64 bool) ([]byte, error) {
	if isBase64 {
		return base64.StdEncoding.DecodeString(data)
	}
	return []byte(data), nil
}
