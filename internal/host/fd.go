package host

// FileInfo is what streams need to know about a descriptor.
type FileInfo struct {
	IsRegular, IsDir bool
	Size             int64
	BlockSize        int
}
