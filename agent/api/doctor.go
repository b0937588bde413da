package api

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

// Lines gives the verdict, the name and the detail of each check, to print.
func (c *Checkup) Lines() (lines [][]any) {
	for _, check := range c.Checks {
		verdict := "FAIL"
		if check.OK {
			verdict = "ok"
		}
		lines = append(lines, []any{verdict, check.Name, check.Detail})
	}
	return lines
}

// Verdict is what a doctor command ends with, once it has shown the checks.
func (c *Checkup) Verdict() error {
	if c.Err() == nil {
		return nil
	}
	return Errorf(Hardware, "the %s check failed: mend that, restart lightloopd and check again", c.Checks[len(c.Checks)-1].Name)
}
