// Package input is the stage between the engine and the disk. The paths that a user names go
// in. What comes out is a root, a sorted list of the files below it, a way to read them, and
// the settings that apply to each. It also does the writing, for fixes and reports.
//
// The whole root is listed even if one file is named, because a component's settings are spread
// over several files. The root is the nearest folder above the paths that holds .kubevet.yaml
// or .git. Without one, only the folders of the named paths are read.
//
// The repository is not trusted. The tree reads only what it has listed, and resolves links one
// name at a time, so no path or link in a checked file leads outside the root. git is never
// run, since a repository's configuration can make it run other programs. Its index and ignore
// files are parsed instead, and a tracked file is listed even if a pattern ignores it.
//
// What cannot be read is not dropped. Broken links and devices stay in the list and give an
// error when read, and a folder that cannot be listed is recorded. Later stages can then say
// "not checked", where they would otherwise take the file to be absent.
//
// Most files of a repository are not about Kubernetes. Tree.Sniff tests a file block by block
// in a reused buffer, so the irrelevant ones are never held in memory. A file that is read is
// kept, and every caller gets the same *source.File, which lets spans be compared by pointer.
//
// A file is written as a temporary copy beside it, which is then renamed into place, so it is
// never seen half written. No fix is written if one of the files has changed since it was read.
//
// The packages:
//
//   - workspace finds the root, presents it as an fs.FS that knows what git tracks, and writes.
//   - tree lists and reads the files of any fs.FS, so tests and API users need no disk.
//   - settings reads .kubevet.yaml, and answers what it says for a path.
package input
