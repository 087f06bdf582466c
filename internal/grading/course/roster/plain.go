package roster

// plain is "id,name", with an optional "email".
type plain struct{}

func (plain) platform() string { return Plain }

func (plain) recognises(t table) bool { return t.has("id") && t.has("name") }

func (plain) person(t table, row []string) (Person, bool) {
	return Person{ID: t.cell(row, "id"), Name: t.cell(row, "name"), OtherIDs: []string{t.cell(row, "email"), t.cell(row, "username")}}, true
}

func (plain) sheet(r *Roster, m Marks) (rows [][]string, advice string) {
	return r.keep([]kept{{title: "id", isID: true}, {title: "name"}, {title: "email"}}, m, m.Title), ""
}
