// Package term plays a four-week term as a lecturer would, with no flags.
//
// A small model of each platform exports its class, takes the import files back and
// delivers handouts and feedback. The term is played in a folder, and by the schedule on
// the local stack.
package term
