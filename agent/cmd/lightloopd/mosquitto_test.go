//go:build mqtt && unix

package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"os/exec"
	"testing"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
)

// broker is the real program on loopback, with its files in the current folder.
type broker struct {
	process
	address string
}

// newBroker takes settings for the listener.
func newBroker(t testing.TB, settings string) *broker {
	t.Helper()
	free := got(net.Listen("tcp", "127.0.0.1:0"))(t)
	m := &broker{address: free.Addr().String()}
	// Started by root, it would change to a user who cannot read the folder.
	text := fmt.Sprintf("user root\nlistener %d 127.0.0.1\n%s", free.Addr().(*net.TCPAddr).Port, settings)
	got(0, os.WriteFile("mosquitto.conf", []byte(text), 0o600))(t)
	got(0, free.Close())(t)
	m.start(t)
	return m
}

func (m *broker) start(t testing.TB) {
	t.Helper()
	m.mutex.Lock()
	m.log.Reset()
	m.mutex.Unlock()
	m.launch(t, "mosquitto", "-c", "mosquitto.conf")
	m.awaitLog(t, "mosquitto version .* running")
}

// pipeline begins the settings of one that uses this broker.
func (m *broker) pipeline(scheme string) string {
	return fmt.Sprintf("[[pipeline]]\nname = 'p'\nmodel = 'm'\nbroker = '%s://%s'\nfrom_topic = 'in/+/x'\nto_topic = 'out/{sensor}'\n", scheme, m.address)
}

// plant stands for the sensors, and for whoever takes the answers.
type plant struct {
	mqtt.Client
	answers chan mqtt.Message
}

// join connects with a lasting session, over TLS if it has a configuration.
func (m *broker) join(t testing.TB, secure *tls.Config) plant {
	t.Helper()
	p, options := plant{answers: make(chan mqtt.Message, 1<<16)}, mqtt.NewClientOptions()
	if secure == nil {
		options.AddBroker("tcp://" + m.address)
	} else {
		options.AddBroker("tls://" + m.address).SetTLSConfig(secure).SetUsername("user").SetPassword(password)
	}
	p.Client = mqtt.NewClient(options.SetClientID("plant").SetCleanSession(false).SetAutoReconnect(false).
		SetDefaultPublishHandler(func(_ mqtt.Client, m mqtt.Message) { p.answers <- m }))
	confirm(t, p.Connect())
	t.Cleanup(func() { p.Disconnect(0) })
	confirm(t, p.Subscribe("out/#", 1, nil))
	return p
}

func confirm(t testing.TB, token mqtt.Token) {
	t.Helper()
	if !token.WaitTimeout(patience) || token.Error() != nil {
		t.Fatal("the broker did not confirm:", token.Error())
	}
}

// send returns once the broker has the row.
func (p plant) send(t testing.TB, sensor string, payload any) {
	t.Helper()
	confirm(t, p.Publish("in/"+sensor+"/x", 1, false, payload))
}

func (p plant) next(t testing.TB) mqtt.Message {
	t.Helper()
	select {
	case m := <-p.answers:
		return m
	case <-time.After(patience):
		t.Fatal("no answer came")
		return nil
	}
}

const password = "correct horse"

// secureBroker wants TLS, a client's certificate and a password. One self-signed certificate serves
// as the authority, and for both ends.
func secureBroker(t *testing.T) (*broker, *tls.Config) {
	pair, authorities := certify(t, "good"), x509.NewCertPool()
	authorities.AddCert(pair.Leaf)
	got(exec.Command("mosquitto_passwd", "-b", "-c", "passwords", "user", password).Output())(t)
	return newBroker(t, "cafile good.crt\ncertfile good.crt\nkeyfile good.key\nrequire_certificate true\npassword_file passwords\n"),
		&tls.Config{RootCAs: authorities, Certificates: []tls.Certificate{pair}}
}

// certify writes NAME.crt and NAME.key.
func certify(t *testing.T, name string) tls.Certificate {
	key := got(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	template := &x509.Certificate{IsCA: true, BasicConstraintsValid: true, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour)}
	template.Subject.CommonName = name
	certificate := got(x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key))(t)
	must(t, os.WriteFile(name+".crt", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600))
	must(t, os.WriteFile(name+".key", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: got(x509.MarshalPKCS8PrivateKey(key))(t)}), 0o600))
	return got(tls.LoadX509KeyPair(name+".crt", name+".key"))(t)
}
