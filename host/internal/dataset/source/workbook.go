package source

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
	"github.com/lightloop/lightloop/host/internal/dataset/clock"
)

const (
	maxWorkbook = 2 << 30 // bytes, once unzipped
	shownRows   = 1000    // rows whose number formats are looked at
	surveyRows  = 100     // rows of each sheet, when choosing one
)

// workbook reads one sheet of an .xlsx file. Cells come as stored, since the
// form that a sheet shows is rounded. But a date is stored as a plain number,
// so the first rows are also read as shown, to learn which columns hold dates.
type workbook struct {
	file          *excelize.File
	sheet         string
	stored, shown *excelize.Rows
	layouts       map[int]string // by column, for those that hold times
	from1904      bool
	row           Row
}

func (s *Source) openWorkbook(content io.Reader, sheet string) error {
	file, err := excelize.OpenReader(content, excelize.Options{UnzipSizeLimit: maxWorkbook})
	if err != nil {
		return fmt.Errorf("it is a zip archive, but no .xlsx workbook that can be read (%w); unpack it, or export it as CSV or .npy", err)
	}
	w := &workbook{file: file}
	s.closers = append(s.closers, w.closeRows, file.Close)
	sheets := file.GetSheetList()
	props, err := file.GetWorkbookProps()
	if err != nil || len(sheets) == 0 {
		return errors.New("it is a zip archive but not an .xlsx workbook; unpack it, or export it as CSV")
	}
	w.from1904 = props.Date1904 != nil && *props.Date1904
	chosen := slices.IndexFunc(sheets, func(name string) bool { return strings.EqualFold(name, sheet) })
	switch {
	case sheet != "" && chosen < 0:
		return fmt.Errorf("it has no sheet %q; the sheets are %q", sheet, sheets)
	case sheet == "" && len(sheets) > 1:
		chosen = w.fullest(sheets)
		s.Notes = append(s.Notes, fmt.Sprintf("read sheet %q of %q; --sheet chooses another", sheets[chosen], sheets))
	}
	w.sheet = sheets[max(chosen, 0)]
	s.reader, s.Format = w, "workbook"
	return w.Rewind()
}

// fullest returns the first of the visible sheets with the most rows of numbers near their top.
func (w *workbook) fullest(sheets []string) int {
	counts := make([]int, len(sheets))
	for i, sheet := range sheets {
		w.sheet = sheet
		if visible, _ := w.file.GetSheetVisible(sheet); !visible || w.Rewind() != nil { // a chart is a sheet with no rows
			continue
		}
		for row, err := w.Next(true); err == nil && row.Line <= 2*surveyRows; row, err = w.Next(true) {
			if slices.ContainsFunc(row.Cells, isNumber) {
				counts[i] = min(counts[i]+1, surveyRows)
			}
		}
	}
	return slices.Index(counts, slices.Max(counts))
}

func isNumber(text []byte) bool {
	reading, _ := cell.Read(text)
	return reading != cell.NoNumber
}

func (w *workbook) closeRows() (err error) {
	for _, rows := range []*excelize.Rows{w.stored, w.shown} {
		if rows != nil {
			err = errors.Join(err, rows.Close())
		}
	}
	w.stored, w.shown = nil, nil
	return err
}

func (w *workbook) Rewind() (err error) {
	if err = w.closeRows(); err != nil {
		return err
	}
	w.layouts, w.row.Line = map[int]string{}, 0
	if w.stored, err = w.file.Rows(w.sheet); err == nil {
		w.shown, err = w.file.Rows(w.sheet)
	}
	return err
}

// Progress is unknown: a sheet does not reliably say how long it is.
func (w *workbook) Progress() float64 { return 0 }

func (w *workbook) Next(bool) (*Row, error) {
	if !w.stored.Next() {
		if err := w.stored.Error(); err != nil {
			return nil, err
		}
		return nil, io.EOF
	}
	w.row.Cells, w.row.Line = w.row.Cells[:0], w.row.Line+1
	stored, err := w.stored.Columns(excelize.Options{RawCellValue: true})
	var shown []string
	if err == nil && w.row.Line <= shownRows && w.shown.Next() {
		shown, err = w.shown.Columns()
	}
	if err != nil {
		return nil, fmt.Errorf("row %d: %w", w.row.Line, err)
	}
	for i, text := range stored {
		if days, err := strconv.ParseFloat(text, 64); err == nil {
			if i < len(shown) {
				w.layouts[i] = timeLayout(shown[i], days)
			}
			text = w.asTime(text, days, w.layouts[i])
		}
		w.row.Cells = append(w.row.Cells, []byte(strings.TrimSpace(text)))
	}
	return &w.row, nil
}

// elapsed stands for a layout that the time package lacks: hours without end.
const elapsed = "h:mm:ss"

// timeLayout returns how to write a number that the sheet shows as a time, or else nothing.
func timeLayout(shown string, days float64) string {
	if isNumber([]byte(shown)) {
		return ""
	}
	date, _ := clock.Shape([]byte(shown))
	switch timeOfDay := strings.Contains(shown, ":"); {
	case timeOfDay && days < 366:
		return elapsed
	case timeOfDay || date && days != float64(int64(days)):
		return time.DateTime + ".999"
	case date || strings.Contains(shown, "/") && days == float64(int64(days)):
		return time.DateOnly
	}
	return ""
}

// asTime writes a count of days in the given layout, if there is one.
func (w *workbook) asTime(text string, days float64, layout string) string {
	const lastDay = 2958465 // 31 December 9999
	if layout == "" || !(days >= 0 && days <= lastDay) {
		return text
	}
	whole := int(days)
	since := time.Duration((days - float64(whole)) * float64(24*time.Hour)).Round(time.Millisecond)
	if layout == elapsed {
		return fmt.Sprintf("%02d", 24*whole+int(since.Hours())) + time.Time{}.Add(since).Format(":04:05.999")
	}
	// The library's own conversion rounds to the second, so it is given whole days.
	midnight, err := excelize.ExcelDateToTime(float64(whole), w.from1904)
	if err != nil {
		return text
	}
	return midnight.Add(since).Format(layout)
}
