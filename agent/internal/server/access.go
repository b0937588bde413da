package server

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/subtle"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/store"
)

const (
	accessFile    = "access.json"
	accessVersion = 1
)

func pair(_ context.Context, c *connection, request api.Pair) (api.Pairing, error) {
	if c.remote() {
		return api.Pairing{}, api.Errorf(api.Denied, "pairing starts on the board: run `lightloopd pair` there")
	}
	return c.access.pair(request.New)
}

// secrets is the stored form of an agent's identity.
type secrets struct {
	Version     int    `json:"version"`
	Certificate []byte `json:"certificate"` // DER
	Key         []byte `json:"key"`         // PKCS #8
	Token       string `json:"token"`
}

// access holds the key and the token. They are made when first needed, so no image contains them.
type access struct {
	store *store.Store

	mutex       sync.Mutex
	secrets     secrets
	certificate tls.Certificate
	valid       context.Context // ends when the token is replaced
	revoke      context.CancelFunc
}

func (a *access) tlsConfig() (*tls.Config, error) {
	if _, err := a.pair(false); err != nil {
		return nil, err
	}
	return &tls.Config{MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{a.certificate}, SessionTicketsDisabled: true}, nil
}

func (c *connection) remote() bool {
	_, overTLS := c.conn.(*tls.Conn)
	return overTLS
}

// check gives a context that ends when the token is replaced.
func (a *access) check(token string) (context.Context, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if subtle.ConstantTimeCompare([]byte(token), []byte(a.secrets.Token)) != 1 {
		return nil, api.Errorf(api.Denied, "the token is wrong, or has been replaced: run `lightloopd pair` on the board and `lightloop pair` here")
	}
	return a.valid, nil
}

func (a *access) pair(newToken bool) (api.Pairing, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.valid == nil {
		if err := a.load(); err != nil {
			return api.Pairing{}, err
		}
		a.valid, a.revoke = context.WithCancel(context.Background())
	}
	if newToken {
		next := a.secrets
		next.Token = rand.Text()
		if err := a.save(next); err != nil {
			return api.Pairing{}, err
		}
		a.revoke()
		a.secrets = next
		a.valid, a.revoke = context.WithCancel(context.Background())
	}
	return a.secrets.pairing(), nil
}

func (s secrets) pairing() api.Pairing {
	return api.Pairing{Fingerprint: api.Fingerprint(s.Certificate), Token: s.Token}
}

func (a *access) load() error {
	var s secrets
	file, err := a.store.ReadFile(accessFile)
	if errors.Is(err, fs.ErrNotExist) {
		if s, err = newSecrets(); err == nil {
			err = a.save(s)
		}
	} else if err == nil && json.Unmarshal(file, &s) != nil {
		s = secrets{} // refused below; the parser's error might quote a secret
	}
	if err != nil {
		return err
	}
	key, errKey := x509.ParsePKCS8PrivateKey(s.Key)
	_, errCertificate := x509.ParseCertificate(s.Certificate)
	_, errToken := api.ParsePairing(s.pairing().Code())
	if s.Version != accessVersion || errors.Join(errKey, errCertificate, errToken) != nil {
		return api.Errorf(api.Damaged, "%s in the state folder is damaged or from another release: remove it, restart the agent and pair again", accessFile)
	}
	a.secrets, a.certificate = s, tls.Certificate{Certificate: [][]byte{s.Certificate}, PrivateKey: key}
	return nil
}

func (a *access) save(s secrets) error {
	file, err := json.Marshal(s)
	if err == nil {
		err = a.store.WriteFile(accessFile, file)
	}
	if err != nil {
		return fmt.Errorf("storing the key and the token: %w", err)
	}
	return nil
}

// newSecrets dates its certificate for all time, as the board's clock has no battery.
func newSecrets() (secrets, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return secrets{}, err
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "lightloop"},
		NotBefore: time.Unix(0, 0),
		NotAfter:  time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC),
	}
	certificate, errCertificate := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	der, errKey := x509.MarshalPKCS8PrivateKey(key)
	return secrets{accessVersion, certificate, der, rand.Text()}, errors.Join(errCertificate, errKey)
}
