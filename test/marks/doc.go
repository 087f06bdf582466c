// Package marks tests that an import file never sets a wrong mark.
//
// It plants a class whose marks are known, damages it at random, writes it as each
// platform would, and grades it. Start with TestNoImportFileHoldsAWrongMark.
package marks
