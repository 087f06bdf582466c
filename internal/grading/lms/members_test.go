package lms

import (
	"slices"
	"testing"
)

func TestOnePersonIsOneMemberAndNamesakesStayApart(t *testing.T) {
	const (
		worksheet = "Identifier,Full name,Email address,Grade\n"
		gradebook = "Student,ID,SIS Login ID,Section\n"
	)
	for name, c := range map[string]struct {
		first, second string
		want          []int // the member that each of the second list's people is
	}{
		"by address, whatever the id and the name": {
			first:  worksheet + "Participant 1,S One,s@x,\nParticipant 2,T Two,t@x,\n",
			second: worksheet + "Participant 1,T Married,T@X,\nParticipant 2,S One,s@x,\n",
			want:   []int{1, 0},
		},
		"a namesake with another address": {
			first:  worksheet + "Participant 1,S One,s@x,\n",
			second: worksheet + "Participant 9,S One,other@x,\n",
			want:   []int{1},
		},
		"by a unique name, without addresses": {
			first:  worksheet + "Participant 1,S One,,\nParticipant 2,T Two,,\nParticipant 3,T Two,,\n",
			second: worksheet + "Participant 7,S One,,\nParticipant 8,T Two,,\n",
			want:   []int{0, 3},
		},
		"by Canvas's own id": {
			first:  gradebook + "\"One, S\",101,,A\n",
			second: gradebook + "\"One, S\",102,,A\n\"Married, S\",101,,A\n",
			want:   []int{1, 0},
		},
		"by a login in another system": {
			first:  gradebook + "\"One, S\",101,s1,A\n\"One, S\",102,s2,A\n",
			second: "id,name\ns2,S One\ns1,S One\n",
			want:   []int{1, 0},
		},
		"not by a number that two systems share": {
			first:  gradebook + "\"One, S\",101,,A\n",
			second: "id,name\n101,T Two\n",
			want:   []int{1},
		},
	} {
		var members Members
		first, _ := people(t, c.first)
		members.Add(first)
		second, _ := people(t, c.second)
		got := members.Add(second)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the members are %v, want %v", name, got, c.want)
		}
	}
}
