package api

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
)

// Port is where an agent listens for TLS unless told otherwise.
const Port = "7420"

// Pair is the argument of pair, which only a local connection may call.
type Pair struct {
	// New replaces the token, and ends the connections that used the old one.
	New bool `json:"new,omitempty"`
}

// Pairing is all that a host needs to trust an agent and be let in. It is a secret.
type Pairing struct {
	Fingerprint string `json:"fingerprint"`
	Token       string `json:"token"`
}

// Fingerprint is the SHA-256 of a certificate in DER, in hexadecimal.
func Fingerprint(certificate []byte) string {
	sum := sha256.Sum256(certificate)
	return hex.EncodeToString(sum[:])
}

// Code is the pairing as one word, to carry from the board to a host.
func (p Pairing) Code() string { return "lightloop1-" + p.Fingerprint + "-" + p.Token }

var codePattern = regexp.MustCompile(`^lightloop1-([0-9a-f]{64})-([A-Z2-7]{26,})$`)

// ParsePairing reads what Code wrote. Its error does not repeat the text.
func ParsePairing(code string) (Pairing, error) {
	parts := codePattern.FindStringSubmatch(strings.TrimSpace(code))
	if parts == nil {
		return Pairing{}, Errorf(Invalid, "that is not a pairing code: copy the whole line that `lightloopd pair` prints on the board")
	}
	return Pairing{Fingerprint: parts[1], Token: parts[2]}, nil
}
