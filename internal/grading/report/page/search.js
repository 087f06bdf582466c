// Finding students by what can be typed on any keyboard.

// Unicode does not split these into a letter and an accent.
const plainLetters = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ħ: "h", ı: "i", ς: "σ" };

function fold(text) {
  return text
    .replace(/['‘’ʼʻ`´′]/g, "")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .replace(/[^\0-\x7f]/gu, letter => plainLetters[letter] ?? letter)
    .replace(/[\s\p{P}]+/gu, " ");
}

// findStudents returns those in the group who have every word of the search, in the order asked for.
function findStudents(place) {
  const { q = "", order } = place;
  const words = fold(q).split(" ").filter(Boolean);
  const group = groupOf(place);
  const found = scope.students.filter(student => (!group || isInGroup(group, resultOf(student))) && words.every(word => {
    student.searched ??= fold([student.name, student.full_name, student.id, student.other_ids, student.aliases].join(" "));
    return student.searched.includes(word);
  }));
  if (scope.hasScores && (order === "low" || order === "high")) {
    const sign = order === "low" ? 1 : -1;
    found.sort((a, b) => sign * (pointsOf(resultOf(a)) - pointsOf(resultOf(b))));
  }
  return found;
}
