// Package accounts is the modules pwd and grp, which read /etc/passwd and /etc/group.
//
// It is part of the engine's insides and is not offered as an API.
package accounts
