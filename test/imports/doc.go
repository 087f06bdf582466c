// Package imports checks the direction of imports between the project's packages,
// and what each binary links. The list of layers in its test is the place to start.
package imports
