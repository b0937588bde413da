package api

import (
	"context"
	"errors"
	"fmt"
)

// Code sorts errors by what the caller can do about them.
type Code string

// The codes of Error.
const (
	Invalid      Code = "invalid"      // the request makes no sense
	BadData      Code = "bad_data"     // the rows cannot serve this job
	NotFound     Code = "not_found"    // no such model, job or method
	Exists       Code = "exists"       // the name is taken
	Damaged      Code = "damaged"      // a model file fails its checks
	Limit        Code = "limit"        // past a stated limit
	Incompatible Code = "incompatible" // another protocol, format, fabric or bench
	Denied       Code = "denied"       // a wrong token
	Hardware     Code = "hardware"     // the fabric or the optics failed
	Cancelled    Code = "cancelled"
	Failed       Code = "failed" // anything else, such as a full disk
)

// Error is the error member of a response. Its message names the cause and the way out.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	cause   error
}

// Errorf is fmt.Errorf with a code.
func Errorf(code Code, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: err}
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.cause }

// CodeOf gives the outermost code in the chain of err.
func CodeOf(err error) Code {
	if errors.Is(err, context.Canceled) {
		return Cancelled
	}
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	return Failed
}
