package stdlib

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Release is a source archive of CPython.
type Release struct{ URL, SHA256 string }

// Pinned is the release that krait installs.
var Pinned = Release{
	"https://www.python.org/ftp/python/3.13.0/Python-3.13.0.tgz",
	"12445c7b3db3126c41190bfdc1c8239c39c719404e844babbd015a1bc3fafcd4",
}

// maxArchive is a few times the size of a release.
const maxArchive = 128 << 20

// Install unpacks the release's Lib into the user's cache, and returns where. It reads the archive
// from a local file or, if that is empty, downloads it, showing progress. The cache changes in one
// step, or not at all.
func (r Release) Install(ctx context.Context, local string, progress io.Writer) (string, error) {
	target, err := cachePath()
	if err != nil {
		return "", err
	}
	var archive []byte
	if local == "" {
		archive, err = r.download(ctx, progress)
	} else {
		archive, err = readLocal(local)
	}
	if err != nil {
		return "", err
	}
	if sum := sha256.Sum256(archive); hex.EncodeToString(sum[:]) != r.SHA256 {
		return "", fmt.Errorf("the archive is not %s: its SHA-256 is %x, not %s", r.URL, sum, r.SHA256)
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(target), "partial-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	fresh := filepath.Join(scratch, "new")
	if err := unpack(ctx, archive, fresh); err != nil {
		return "", err
	}
	if _, err := Open(fresh); err != nil {
		return "", fmt.Errorf("the archive's Lib %w", err)
	}
	if _, err := Open(target); err == nil {
		return target, nil // programs may be using it
	}
	_ = os.Rename(target, filepath.Join(scratch, "old")) // there is none, or a damaged one
	return target, os.Rename(fresh, target)
}

func readLocal(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxArchive))
}

func (r Release) download(ctx context.Context, progress io.Writer) ([]byte, error) {
	const patience = time.Minute
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(patience, func() { cancel(fmt.Errorf("%s sent nothing for %v", r.URL, patience)) })
	defer stall.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.URL, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept-Encoding", "identity") // the sum is that of the compressed file
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", r.URL, response.Status)
	}
	defer fmt.Fprintln(progress)
	var archive bytes.Buffer
	for archive.Len() < maxArchive {
		_, err := io.CopyN(&archive, response.Body, 256<<10)
		stall.Reset(patience)
		showProgress(progress, int64(archive.Len()), response.ContentLength)
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, fmt.Errorf("downloading %s: %w", r.URL, err)
		}
	}
	return archive.Bytes(), nil
}

// showProgress redraws the bar. total is negative if it is unknown.
func showProgress(w io.Writer, done, total int64) {
	const width = 40
	filled := 0
	if total > 0 {
		filled = int(width * min(done, total) / total)
	}
	fmt.Fprintf(w, "\r[%-*s] %.1f MB", width, strings.Repeat("#", filled), float64(done)/1e6)
}

// unpack writes the regular files under an archive's Lib, and its licence, into a new folder.
func unpack(ctx context.Context, archive []byte, folder string) error {
	plain, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return err
	}
	for files := tar.NewReader(plain); ctx.Err() == nil; {
		header, err := files.Next()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		_, inner, _ := strings.Cut(header.Name, "/")
		if inner == "LICENSE" {
			inner = "Lib/LICENSE.txt"
		}
		name, inLib := strings.CutPrefix(inner, "Lib/")
		if !inLib || header.Typeflag != tar.TypeReg || !filepath.IsLocal(name) {
			continue
		}
		content, err := io.ReadAll(files)
		path := filepath.Join(folder, name)
		if err == nil {
			err = os.MkdirAll(filepath.Dir(path), 0o777)
		}
		if err == nil {
			err = os.WriteFile(path, content, 0o666)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}
