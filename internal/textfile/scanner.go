package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// sampled is how much of a file a Scanner judges its format by.
const sampled = 32 << 10

// Scanner reads the lines of a file of any size in bounded memory. It gives the
// same lines as Decode for a file whose start is typical of it.
type Scanner struct {
	r       *bufio.Reader
	legacy  bool
	ending  byte
	longest int

	line []byte
	cut  bool
	err  error
}

// NewScanner returns a Scanner that keeps the first longest bytes of each line.
// It returns ErrBinary if r does not start with text.
func NewScanner(r io.Reader, longest int) (*Scanner, error) {
	s := &Scanner{r: bufio.NewReaderSize(r, sampled), ending: '\n', longest: longest}
	head, err := s.r.Peek(sampled)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	enc, bom, err := detect(head)
	if err != nil {
		return nil, err
	}
	s.legacy = enc == legacy
	_, _ = s.r.Discard(len(bom)) // it has been peeked at
	if enc.order() != nil {
		order := unicode.LittleEndian
		if enc == bigUTF16 {
			order = unicode.BigEndian
		}
		s.r = bufio.NewReaderSize(unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Reader(s.r), sampled)
		head, _ = s.r.Peek(sampled) // an error comes again in Scan
	}
	if bytes.IndexByte(head, 0) >= 0 {
		return nil, ErrBinary
	}
	if bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(head, '\r') >= 0 {
		s.ending = '\r'
	}
	return s, nil
}

// Scan moves to the next line, and reports whether there is one.
func (s *Scanner) Scan() bool {
	if s.err != nil {
		return false
	}
	s.line = s.line[:0]
	for {
		piece, err := s.r.ReadSlice(s.ending)
		// The margin has room for a line ending, and to see where a character starts.
		s.line = append(s.line, piece[:min(len(piece), s.longest+utf8.UTFMax-len(s.line))]...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			s.err = err
			break
		}
	}
	if len(s.line) == 0 {
		return false
	}
	if line, ended := bytes.CutSuffix(s.line, []byte{s.ending}); ended {
		s.line = bytes.TrimSuffix(line, []byte{'\r'})
	}
	if s.cut = len(s.line) > s.longest; s.cut {
		end := s.longest
		for end > max(0, s.longest-utf8.UTFMax) && !utf8.RuneStart(s.line[end]) {
			end--
		}
		s.line = s.line[:end]
	}
	return true
}

// Text is the line as valid UTF-8, without its ending.
func (s *Scanner) Text() string {
	enc := legacy
	if !s.legacy {
		enc = detect8Bit(s.line)
	}
	text, _ := enc.decode(s.line)
	return text
}

// Cut reports whether the line is longer than Text.
func (s *Scanner) Cut() bool { return s.cut }

// Err is the error that stopped Scan, if it was not the end of the file.
func (s *Scanner) Err() error {
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}
