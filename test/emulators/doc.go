// Package emulators runs the real Lambda binaries under AWS's Runtime Interface
// Emulator, against two independent emulators of S3: moto and SeaweedFS. That checks
// assumptions that the local stack might share with the product. The tests need the
// build tag aws; start with `make test-aws`, which installs the emulators.
package emulators
