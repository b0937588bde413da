//go:build !unix

package kernel

import (
	"slices"
	"testing"
)

func fenced[T any](_ *testing.T, data []T) []T { return slices.Clone(data) }
