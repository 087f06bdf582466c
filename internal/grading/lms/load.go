package lms

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
)

// maxRosterBytes is far more than any class list has.
const maxRosterBytes = 64 << 20

// Load reads the class list: the local file at path if one is given, or else the
// course's roster.csv or roster.xlsx. It returns nil if the course has neither.
func Load(ctx context.Context, course store.Store, path string) (*Roster, error) {
	if path != "" {
		object, err := store.OpenFile(path)
		if err != nil {
			return nil, err
		}
		return readObject(object, path)
	}
	var list *Roster
	for _, key := range []string{layout.Roster, layout.RosterWorkbook} {
		object, err := course.Get(ctx, key)
		switch {
		case errors.Is(err, store.ErrNotFound):
		case err != nil:
			return nil, err
		case list != nil:
			list.Warnings = append(list.Warnings, key+" is there too, and was not read; remove the older of the two")
			return list, object.Close()
		default:
			list, err = readObject(object, key)
			if err != nil {
				return nil, err
			}
		}
	}
	return list, nil
}

// MayBeExport reports whether a key is directly in submissions/, and named as a roster is.
func MayBeExport(key string) bool {
	return layout.Folder(key) == layout.Submissions && layout.HasExt(key, ".csv", ".xlsx")
}

// LoadKey reads the roster at one key.
func LoadKey(ctx context.Context, course tree.Reader, key string) (*Roster, error) {
	object, err := course.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	return readObject(object, key)
}

func readObject(object *store.Object, path string) (*Roster, error) {
	defer object.Close()
	if object.Body.Size() > maxRosterBytes {
		return nil, fmt.Errorf("%s: %w", path, &Error{Line: 1, Problem: "the file is too large to be a class list"})
	}
	content, err := io.ReadAll(object.Body)
	if err != nil {
		return nil, err
	}
	list, err := Read(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	list.File = path
	list.Saved = object.Modified
	return list, nil
}

// decode returns a file or a workbook as CSV, in UTF-8 with LF line ends.
func decode(content []byte) (text string, warnings []string, err error) {
	switch {
	case bytes.HasPrefix(content, []byte("\xd0\xcf\x11\xe0")):
		return "", nil, &Error{Line: 1, Problem: "this workbook is in Excel's old format, or has a password; save it as .xlsx without one, or as CSV"}
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		content, err = workbookAsCSV(content)
		if err != nil {
			return "", nil, &Error{Line: 1, Problem: fmt.Sprintf("this workbook cannot be read (%v); save it again as .xlsx, or as CSV", err)}
		}
	}
	content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content) // it replaces what is invalid
	if !utf8.Valid(content) {
		content, _ = charmap.Windows1252.NewDecoder().Bytes(content) // it decodes every byte
		warnings = append(warnings, "it is not UTF-8, and was read as Windows-1252; if names look wrong, save it as CSV UTF-8")
	}
	clean := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "", "\x1a", "", "\x00", "")
	return clean.Replace(string(content)), warnings, nil
}

// workbookAsCSV returns the sheet that was showing when the workbook was saved, as
// "Save as CSV" does.
func workbookAsCSV(content []byte) ([]byte, error) {
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: maxRosterBytes, UnzipXMLSizeLimit: maxRosterBytes})
	if err != nil {
		return nil, err
	}
	defer book.Close()
	if book.SheetCount == 0 {
		return nil, errors.New("it has no sheet")
	}
	sheet := book.GetSheetName(book.GetActiveSheetIndex())
	rows, err := book.GetRows(sheet)
	if err != nil {
		return nil, err
	}
	values, err := book.GetRows(sheet, excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, err
	}
	for i := range min(len(rows), len(values)) {
		// An id is taken as it is shown, with its leading zeros. A mark may be shown rounded.
		for j, value := range values[i][:min(len(values[i]), len(rows[i]))] {
			number, err := strconv.ParseFloat(value, 64)
			if err == nil && value != rows[i][j] && number != math.Trunc(number) {
				rows[i][j] = strconv.FormatFloat(number, 'g', 12, 64)
			}
		}
		rows[i] = append(rows[i], "") // GetRows drops empty cells at the end, and a row of one cell is refused
	}
	var text bytes.Buffer
	err = csv.NewWriter(&text).WriteAll(rows)
	return text.Bytes(), err
}
