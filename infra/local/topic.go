package local

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// A Message was published to a topic.
type Message struct{ Topic, Subject, Text string }

func (m Message) String() string { return m.Subject + "\n\n" + strings.TrimSpace(m.Text) }

// Published returns the messages that the stack's topics have got, oldest first.
func (s *Stack) Published() []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.published)
}

// record keeps the message of a request that has published one.
func (s *Stack) record(response *http.Response) {
	form := snsForm(response.Request)
	if response.StatusCode != http.StatusOK || form.Get("Action") != "Publish" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.published = append(s.published, Message{Topic: form.Get("TopicArn"), Subject: form.Get("Subject"), Text: form.Get("Message")})
}

// snsForm returns the parameters of a request to SNS, and nil for any other.
func snsForm(r *http.Request) url.Values {
	if !strings.Contains(r.Header.Get("Authorization"), "/sns/aws4_request") {
		return nil
	}
	form, _ := url.ParseQuery(string(bodyOf(r))) // a bad one names no topic, and so is refused
	return form
}
