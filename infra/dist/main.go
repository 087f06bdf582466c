// Dist is behind `make dist`. One commit and one Go version give the same bytes:
// no path, owner or time of the machine enters an archive.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const folder = "dist"

var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("run `make dist`")
	}
	if err := release(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func release(ctx context.Context, version string) error {
	readme, err := os.ReadFile("README.md")
	if err != nil {
		return err
	}
	archives := map[string][]file{}
	for arch, lambdaArch := range map[string]string{"amd64": "x86_64", "arm64": "arm64"} {
		for system, ext := range map[string]string{"linux": "tar.gz", "darwin": "tar.gz", "windows": "zip"} {
			binary, err := build(ctx, "build-cli", "GOOS="+system, "GOARCH="+arch, "VERSION="+version)
			if err != nil {
				return err
			}
			archives[fmt.Sprintf("tempter_%s_%s.%s", system, arch, ext)] = []file{binary, {"README.md", 0o644, readme}}
		}
		for _, function := range []string{"Solve", "Grade"} {
			binary, err := build(ctx, "build-"+function+"Function", "LAMBDA_ARCH="+arch)
			if err != nil {
				return err
			}
			archives[fmt.Sprintf("lambda_%s_%s.zip", strings.ToLower(function), lambdaArch)] = []file{binary}
		}
	}
	return write(archives)
}

// build runs a rule of the Makefile, and returns the one file that it makes.
func build(ctx context.Context, args ...string) (file, error) {
	scratch, err := os.MkdirTemp("", "tempter")
	if err != nil {
		return file{}, err
	}
	defer os.RemoveAll(scratch)
	log.Println(args)
	if output, err := exec.CommandContext(ctx, "make", append(args, "ARTIFACTS_DIR="+scratch)...).CombinedOutput(); err != nil {
		return file{}, fmt.Errorf("%w\n%s", err, output)
	}
	made, err := os.ReadDir(scratch)
	if err != nil || len(made) != 1 {
		return file{}, errors.Join(fmt.Errorf("%s made %d files", args[0], len(made)), err)
	}
	content, err := os.ReadFile(filepath.Join(scratch, made[0].Name()))
	return file{made[0].Name(), 0o755, content}, err
}

func write(archives map[string][]file) error {
	err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o777))
	var checksums []byte
	for _, name := range slices.Sorted(maps.Keys(archives)) {
		pack := packTarGz
		if strings.HasSuffix(name, ".zip") {
			pack = packZip
		}
		var content bytes.Buffer
		err = errors.Join(err, pack(&content, archives[name]), os.WriteFile(filepath.Join(folder, name), content.Bytes(), 0o666))
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(content.Bytes()), name)
	}
	return errors.Join(err, os.WriteFile(filepath.Join(folder, "checksums.txt"), checksums, 0o666))
}

func packZip(w io.Writer, files []file) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: stamp}
		header.SetMode(f.mode)
		member, err := archive.CreateHeader(header)
		if err == nil {
			_, err = member.Write(f.content)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

func packTarGz(w io.Writer, files []file) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		err := archive.WriteHeader(&tar.Header{Name: f.name, Mode: int64(f.mode), Size: int64(len(f.content)), ModTime: stamp})
		if err == nil {
			_, err = archive.Write(f.content)
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}
