package local

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// An SNSMessage is a message that was published to a topic.
type SNSMessage struct{ Topic, Subject, Text string }

func (m SNSMessage) String() string { return m.Subject + "\n\n" + strings.TrimSpace(m.Text) }

// Published returns the messages published to the stack's topics, oldest first.
func (s *Stack) Published() []SNSMessage {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.published)
}

// recordPublish saves the message of a successful SNS Publish request.
func (s *Stack) recordPublish(response *http.Response) {
	form := snsParameters(response.Request)
	if response.StatusCode != http.StatusOK || form.Get("Action") != "Publish" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.published = append(s.published, SNSMessage{Topic: form.Get("TopicArn"), Subject: form.Get("Subject"), Text: form.Get("Message")})
}

// snsParameters returns the parameters of a request to SNS, and nil for any other.
func snsParameters(r *http.Request) url.Values {
	if !strings.Contains(r.Header.Get("Authorization"), "/sns/aws4_request") {
		return nil
	}
	form, _ := url.ParseQuery(string(requestBody(r))) // a malformed body names no topic, so EnforceIAM denies it
	return form
}
