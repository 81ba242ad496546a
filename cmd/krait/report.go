package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/krait/krait/internal/engine"
	"github.com/krait/krait/internal/jit"
)

// askForReport handles --jit-report. The path is fixed now, as the program may change folders.
func (c *command) askForReport(file string) (err error) {
	if c.JIT.Record, c.reportFile = jit.RecordFigures, ""; file != "" {
		c.reportFile, err = filepath.Abs(file)
	}
	if c.reportHas(".html") {
		c.JIT.Record = jit.RecordListings
	}
	return err
}

func (c *command) reportHas(extension string) bool {
	return strings.EqualFold(filepath.Ext(c.reportFile), extension)
}

// writeReport writes the JIT's report, if one was asked for. Rather than lose
// one that cannot be saved, it shows it on standard error.
func (c *command) writeReport(e *engine.Engine) (ok bool) {
	if c.JIT.Record == jit.RecordNothing {
		return true
	}
	report := e.JIT.Report(e.SourceLines)
	if c.reportFile == "" {
		return report.WriteText(os.Stderr) == nil
	}
	write := report.WriteText
	if c.reportHas(".json") {
		write = report.WriteJSON
	} else if c.reportHas(".html") {
		write = report.WriteHTML
	}
	var content bytes.Buffer
	err := write(&content)
	if err == nil {
		err = os.WriteFile(c.reportFile, content.Bytes(), 0o666)
	}
	if err != nil {
		_ = report.WriteText(os.Stderr)
		fail(statusFailed, "cannot save the JIT report: %v", err)
	}
	return err == nil
}
