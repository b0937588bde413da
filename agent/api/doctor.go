package api

import (
	"fmt"
	"strings"
)

// Checkup is the result of the method "doctor". The checks run from the device tree up to the
// light and stop at the first failure, since each relies on those before it.
type Checkup struct {
	Checks []Check `json:"checks"`
}

// Check is one finding. The detail of a failure names its cure.
type Check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// Run makes one check and records what it found, unless an earlier one has failed.
func (c *Checkup) Run(name string, check func() (string, error)) {
	if c.Err() != nil {
		return
	}
	detail, err := check()
	if err != nil {
		detail = err.Error()
	}
	c.Checks = append(c.Checks, Check{Name: name, OK: err == nil, Detail: detail})
}

// Err is the failure, if there was one.
func (c *Checkup) Err() error {
	for _, check := range c.Checks {
		if !check.OK {
			return Errorf(Hardware, "%s: %s", check.Name, check.Detail)
		}
	}
	return nil
}

// String gives one line for each check.
func (c *Checkup) String() string {
	var text strings.Builder
	for _, check := range c.Checks {
		verdict := "FAIL"
		if check.OK {
			verdict = "ok"
		}
		fmt.Fprintf(&text, "%-4s  %-11s  %s\n", verdict, check.Name, check.Detail)
	}
	return text.String()
}
