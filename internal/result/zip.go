package result

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"example.com/tempter/internal/archive"
	"example.com/tempter/internal/layout"
	"example.com/tempter/solver/judge"
)

// maxMessages is how many of its members' messages a zip's own .err repeats.
const maxMessages = 100

// ZipInputs lists the inputs in a zip. A zip that is wrong as a whole gives an
// [archive.Error].
func ZipInputs(r io.ReaderAt, size int64) ([]archive.Member, error) {
	members, err := archive.Read(r, size)
	if err != nil {
		return nil, err
	}
	members = slices.DeleteFunc(members, func(m archive.Member) bool { return !layout.IsInput(m.Name) })
	var total uint64
	for _, m := range members {
		if CheckSize(m.Size) == nil { // a larger one is refused alone
			total += m.Size
		}
	}
	switch {
	case len(members) == 0:
		return nil, archive.Error("the zip holds no input")
	case CheckSize(total) != nil:
		return nil, archive.Error(fmt.Sprintf("the zip expands past the limit of %d GiB; split it", judge.MaxBytes>>30))
	}
	return members, nil
}

// Clash returns the result for inputs that would share one output. None of them
// is answered, since any choice would be a guess.
func Clash(names []string) Result {
	return Refusal(names[0], fmt.Sprintf("%s would have the same output; rename or remove one", Printable(names[1])))
}

// A Zip is what a zip of inputs gets.
type Zip struct {
	Content  []byte            // a zip of each member's .out and .err
	Members  map[string]Result // by member's name
	Messages []string          // of all members, up to a cap
	Cases    int
	Refused  bool // any member
}

// SolveZip answers every member. An error comes with the count of cases so far.
func SolveZip(ctx context.Context, name string, members []archive.Member) (Zip, error) {
	rivals := map[string][]string{}
	for _, m := range members {
		stem, _ := layout.Split(m.Name)
		rivals[stem] = append(rivals[stem], name+"/"+m.Name)
	}
	z := Zip{Members: map[string]Result{}}
	var content bytes.Buffer
	out := zip.NewWriter(&content)
	for _, m := range members {
		stem, _ := layout.Split(m.Name)
		var result Result
		var err error
		switch names := rivals[stem]; len(names) {
		case 0: // refused with its rival
			continue
		case 1:
			result, err = SolveMember(ctx, names[0], m)
			z.Members[m.Name] = result
		default:
			result, rivals[stem] = Clash(names), nil
		}
		z.Cases += result.Answers.Len()
		if err == nil && !m.Unsafe {
			err = addTo(out, stem, result)
		}
		if err != nil {
			return z, err
		}
		z.Messages, z.Refused = append(z.Messages, result.Messages...), z.Refused || result.Refused
	}
	if more := len(z.Messages) - maxMessages; more > 0 {
		z.Messages = append(z.Messages[:maxMessages], fmt.Sprintf("%s: %d more messages; see the .err files in the zip", Printable(name), more))
	}
	err := out.Close()
	z.Content = content.Bytes()
	return z, err
}

func addTo(z *zip.Writer, stem string, result Result) error {
	out, messages := result.Files()
	for i, content := range []io.Reader{out, messages} {
		if content == nil {
			continue
		}
		// A fixed time, so that one input always gives the same bytes.
		header := &zip.FileHeader{Name: stem + []string{".out", ".err"}[i], Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		w, err := z.CreateHeader(header)
		if err == nil {
			_, err = io.Copy(w, content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
