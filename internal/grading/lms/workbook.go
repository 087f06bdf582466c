package lms

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// maxSharedText is lower than maxCellBytes, since a row of a workbook can repeat one text
// in 16,384 cells, and is read whole.
const maxSharedText = 10_000

// workbookAsCSV returns the sheet that was showing when the workbook was saved, as
// "Save as CSV" does.
func workbookAsCSV(content []byte) ([]byte, error) {
	var text bytes.Buffer
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: 2 * maxBytes, UnzipXMLSizeLimit: 2 * maxBytes})
	if err == nil {
		defer book.Close()
		err = copySheet(&text, book)
	}
	if err != nil && !errors.As(err, new(*Error)) {
		err = &Error{Line: 1, Problem: fmt.Sprintf("this workbook cannot be read (%v); save it again as .xlsx, or as CSV", err)}
	}
	return text.Bytes(), err
}

func copySheet(text *bytes.Buffer, book *excelize.File) error {
	sheet := book.GetSheetName(book.GetActiveSheetIndex())
	if err := checkSharedTexts(book, sheet); err != nil {
		return err
	}
	shown, _ := book.Rows(sheet) // which has just succeeded
	raw, _ := book.Rows(sheet)
	out := csv.NewWriter(text)
	for line := 1; shown.Next() && raw.Next(); line++ {
		row, err := shown.Columns()
		if err := cmp.Or(err, checkRow(row, line)); err != nil {
			return err
		}
		values, _ := raw.Columns(excelize.Options{RawCellValue: true}) // of the same XML
		for i := range row {
			row[i] = cellText(row[i], at(values, i))
		}
		_ = out.Write(append(row, "")) // to memory; a row of one cell would be refused
		if text.Len() > maxBytes {
			return overLimit(line, "the sheet's text", maxBytes, "bytes")
		}
	}
	out.Flush()
	return shown.Error()
}

func checkSharedTexts(book *excelize.File, sheet string) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	if _, err := rows.Columns(); err != nil { // before Next, it only loads the texts
		return err
	}
	for _, shared := range book.SharedStrings.SI {
		if len(shared.String()) > maxSharedText {
			return overLimit(1, "a cell of the workbook", maxSharedText, "bytes")
		}
	}
	return nil
}

var formattedNumber = lazyRegexp(`^[\d,]*\.?\d+(E\+\d+)?$`)

// cellText undoes the style of a number, which may round it, group its digits or give it an
// exponent. It keeps the leading zeros of an id.
func cellText(shown, raw string) string {
	number, err := strconv.ParseFloat(raw, 64)
	if err != nil || !formattedNumber().MatchString(shown) || strings.TrimLeft(shown, "0") == strings.TrimLeft(raw, "0") && !strings.Contains(raw, ".") {
		return shown
	}
	number, _ = strconv.ParseFloat(fmt.Sprintf("%.15g", number), 64) // the rest is noise
	return strconv.FormatFloat(number, 'f', -1, 64)
}
