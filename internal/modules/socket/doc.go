// Package socket is the module _socket, for the Unix, IPv4 and IPv6 families.
//
// It is part of the engine's insides and is not offered as an API.
package socket
