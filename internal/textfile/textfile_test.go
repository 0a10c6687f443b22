package textfile

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func scan(t *testing.T, data string, longest int) (lines []string) {
	t.Helper()
	s, err := NewScanner(strings.NewReader(data), longest)
	if err != nil {
		t.Fatal(err)
	}
	for s.Scan() {
		line := s.Text()
		if s.Cut() {
			line += "…"
		}
		lines = append(lines, line)
	}
	return lines
}

func TestFormats(t *testing.T) {
	for name, test := range map[string]struct{ data, text string }{
		"empty":           {"", ""},
		"UTF-8":           {"é\nb", "é\nb"},
		"BOM and CRLF":    {"\uFEFFé\r\nb\r\n", "é\nb\n"},
		"CR":              {"a\rb\r", "a\nb\n"},
		"mixed":           {"a\r\nb\nc\rd\r\r\n", "a\nb\nc\rd\r\n"},
		"UTF-16LE":        {"\xff\xfe\xe9\x00\r\x00\n\x00\x3d\xd8\x00\xde", "é\n😀"},
		"UTF-16BE":        {"\xfe\xff\x00\xe9\x00\n", "é\n"},
		"UTF-16LE no BOM": {"a\x00b\x00\n\x00", "ab\n"},
		"UTF-16BE no BOM": {"\x00a\x00b\x00\n", "ab\n"},
		"Windows-1252":    {"caf\xe9 \x80\r\n", "café €\n"},
		"damaged UTF-8":   {"né \xe9 é\n", "né \U0010FFE9 é\n"},
	} {
		t.Run(name, func(t *testing.T) {
			text, format, err := Decode([]byte(test.data))
			if text != test.text || err != nil {
				t.Fatalf("Decode = %q, %v, want %q", text, err, test.text)
			}
			if data, err := format.Encode(text); string(data) != test.data {
				t.Errorf("Encode = %q, %v, want %q", data, err, test.data)
			}
			if got, want := strings.Join(scan(t, test.data, 100), "\n"), strings.TrimSuffix(text, "\n"); got != want {
				t.Errorf("the Scanner read %q, want %q", got, want)
			}
		})
	}
}

func TestBinary(t *testing.T) {
	for _, data := range []string{"\x00", "text\x00more", "\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00", "\x01\x00\x02\x00", "\xff\xfe\x00\x00a\x00\x00\x00", "\x89\x01\x02\x03"} {
		if _, _, err := Decode([]byte(data)); !errors.Is(err, ErrBinary) {
			t.Errorf("Decode(%q) = %v, want ErrBinary", data, err)
		}
		if _, err := NewScanner(strings.NewReader(data), 100); !errors.Is(err, ErrBinary) {
			t.Errorf("NewScanner(%q) = %v, want ErrBinary", data, err)
		}
	}
}

func TestWhateverDecodesComesBackUnchanged(t *testing.T) {
	pieces := []string{"a", "text ", "\n", "\r", "\r\n", "é", "\xe9", "\x81", "\xff\xfe", "\uFEFF", "\uFFFD", "\U0010FFE9", "a\x00", "\xd8"}
	rapid.Check(t, func(t *rapid.T) {
		data := []byte(strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), ""))
		text, format, err := Decode(data)
		if errors.Is(err, ErrBinary) {
			return
		}
		if again, err := format.Encode(text); !bytes.Equal(again, data) || !utf8.ValidString(text) {
			t.Fatalf("%q became %q and then %q (%v)", data, text, again, err)
		}
	})
}

func TestReplaceKeepsMixedEndings(t *testing.T) {
	for _, test := range []struct{ data, old, replacement, want string }{
		{"a\r\nx\nb\r\nx\r\nc\n", "x", "y\nz", "a\r\ny\nz\nb\r\ny\r\nz\r\nc\n"},
		{"a\r\nx\nb\r\nx\r\nc\n", "x\n", "", "a\r\nb\r\nc\n"},
		{"a\r\nb\nc\r\nx", "x", "y\n", "a\r\nb\nc\r\ny\r\n"},
	} {
		text, format, _ := Decode([]byte(test.data))
		text, format = format.Replace(text, test.old, test.replacement)
		if got, _ := format.Encode(text); string(got) != test.want {
			t.Errorf("%+q gave %q", test, got)
		}
	}
}

func TestLegacyEncodingRefusesWhatItCannotHold(t *testing.T) {
	_, format, _ := Decode([]byte("caf\xe9"))
	if _, err := format.Encode("日本"); err == nil || !strings.Contains(err.Error(), "'日'") {
		t.Errorf("Encode = %v, want an error that names the character", err)
	}
}

func TestScannerCutsLongLines(t *testing.T) {
	got := scan(t, "12345\r\n"+strings.Repeat("é", 100_000)+"\n\nlast", 5)
	if want := []string{"12345", "éé…", "", "last"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
