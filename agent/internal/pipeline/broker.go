package pipeline

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"
	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/lightloop/lightloop/agent/api"
)

const (
	atLeastOnce  = 1    // quality of service
	refusedTopic = 0x80 // in a SUBACK
	maxPacket    = 1 << 20
	networkLimit = 10 * time.Second
	farewellMs   = 250
)

// broker is a pipeline's MQTT connection. Paho's own reconnection cannot say which answers got
// through, so each connection has a new client, and what the last did not confirm is sent again.
type broker struct {
	*pipeline
	id       string
	sessions chan *session // offers the connection for as long as there is one
	purge    bool          // the broker holds a message too large to take
}

// session is one connection. Its context ends, with the cause, when the connection does.
type session struct {
	mqtt.Client
	ctx context.Context
	end context.CancelCauseFunc
}

// connect holds a connection until it breaks.
func (b *broker) connect(ctx context.Context) error {
	options, err := b.options()
	if err != nil {
		return err
	}
	s := new(session)
	s.ctx, s.end = context.WithCancelCause(ctx)
	defer s.end(nil)
	s.Client = mqtt.NewClient(options.SetConnectionLostHandler(func(_ mqtt.Client, err error) { s.end(err) }))
	defer s.Disconnect(farewellMs)
	if err := s.wait(ctx, s.Connect()); err != nil {
		return fmt.Errorf("connecting to %s: %w", b.Broker, err)
	}
	if b.purge {
		b.purge = false
		return errors.New("the session was cleared, to be rid of a message that was too large")
	}
	if err = b.subscribe(s); err == nil {
		b.report("broker", nil)
	}
	for err == nil {
		select {
		case b.sessions <- s:
		case <-s.ctx.Done():
			err = fmt.Errorf("the connection to %s broke: %w", b.Broker, context.Cause(s.ctx))
		}
	}
	if b.purge = errors.Is(err, packets.ErrPacketTooLarge); b.purge {
		b.reject(errLong)
	}
	if ctx.Err() == nil {
		b.report("broker", err) // now, since the farewell may take a while
		b.count(func(c *api.PipelineStatus) { c.Breaks++ })
	}
	return err
}

// options reads the credentials each time, so that new ones need no restart.
func (b *broker) options() (*mqtt.ClientOptions, error) {
	options := mqtt.NewClientOptions().AddBroker(b.Broker).SetClientID(cmp.Or(b.ClientID, b.id)).SetUsername(b.Username).SetProtocolVersion(4).
		SetCleanSession(b.purge || b.FromTopic == "").SetAutoReconnect(false).SetAutoAckDisabled(true).SetDefaultPublishHandler(b.receive).
		SetConnectTimeout(networkLimit).SetWriteTimeout(networkLimit).SetMaxIncomingPacketSize(maxPacket)
	if b.PasswordFile != "" {
		password, err := os.ReadFile(b.PasswordFile)
		if err != nil {
			return nil, keyed("password_file", err)
		}
		options.SetPassword(strings.TrimRight(string(password), "\r\n"))
	}
	secure := &tls.Config{MinVersion: tls.VersionTLS12}
	if b.CAFile != "" {
		authorities, err := os.ReadFile(b.CAFile)
		if err != nil {
			return nil, keyed("ca_file", err)
		}
		if secure.RootCAs = x509.NewCertPool(); !secure.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("ca_file: %s holds no PEM certificate", b.CAFile)
		}
	}
	if b.CertFile != "" {
		pair, err := tls.LoadX509KeyPair(b.CertFile, b.KeyFile)
		if err != nil {
			return nil, keyed("cert_file and key_file", err)
		}
		secure.Certificates = []tls.Certificate{pair}
	}
	return options.SetTLSConfig(secure), nil
}

func (b *broker) subscribe(s *session) error {
	if b.FromTopic == "" {
		return nil
	}
	token := s.Subscribe(b.FromTopic, atLeastOnce, nil)
	if err := s.wait(s.ctx, token); err != nil {
		return fmt.Errorf("subscribing to %s: %w", b.FromTopic, err)
	}
	if token.(*mqtt.SubscribeToken).Result()[b.FromTopic] == refusedTopic {
		return fmt.Errorf("the broker refuses a subscription to %s: check its access rules", b.FromTopic)
	}
	return nil
}

// receive must not wait: the confirmations of the answers come behind it.
func (b *broker) receive(_ mqtt.Client, m mqtt.Message) {
	switch sensor, matches := sensorOf(b.FromTopic, m.Topic()); {
	case !matches: // the broker remembers an earlier from_topic
	case m.Retained(): // an old row, which comes again with every subscription
		b.count(func(c *api.PipelineStatus) { c.Repeated++ })
	case len(m.Payload()) > maxPayload:
		b.reject(errLong)
	case m.Qos() == 0:
		b.offer(message{sensor: sensor, payload: m.Payload()})
	default:
		b.offer(message{sensor, m.Payload(), m.Ack})
		return
	}
	m.Ack()
}

func (b *broker) send(ctx context.Context, replies []reply, sent func(reply)) error {
	var s *session
	select {
	case s = <-b.sessions:
	case <-ctx.Done():
		return ctx.Err()
	}
	// Brokers bound what one client may have unconfirmed; Mosquitto's default is 20.
	const window = 16
	var tokens []mqtt.Token
	for i, r := range replies {
		for _, next := range replies[len(tokens):min(i+window, len(replies))] {
			var token mqtt.Token
			if next.answer != nil {
				token = s.Publish(strings.ReplaceAll(b.ToTopic, sensorMark, next.sensor), atLeastOnce, false, next.answer)
			}
			tokens = append(tokens, token)
		}
		if tokens[i] != nil {
			if err := s.wait(ctx, tokens[i]); err != nil {
				s.end(err)
				return err
			}
		}
		sent(r)
	}
	return nil
}

func (s *session) wait(ctx context.Context, token mqtt.Token) error {
	select {
	case <-token.Done():
		return token.Error()
	case <-s.ctx.Done():
		return context.Cause(s.ctx)
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(networkLimit):
		return errors.New("the broker does not answer")
	}
}
