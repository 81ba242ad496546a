//go:build unix

package socket

import (
	"math/bits"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/selects"
	"github.com/krait/krait/internal/object"
)

var (
	lookupError = object.NewExceptionType("socket.gaierror", object.OSError)
	hostError   = object.NewExceptionType("socket.herror", object.OSError)
)

// defaults holds the timeout of new sockets.
type defaults struct{ timeout time.Duration }

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	object.State[defaults](t).timeout = object.Forever
	m.Types(socketType, lookupError, hostError)
	m.Set("SocketType", socketType.Value())
	m.Set("error", object.OSError.Value())
	m.Set("timeout", object.TimeoutError.Value())
	m.Set("has_ipv6", object.True)
	host.SetConstants(m, constants())
	m.Functions(nameFunctions()...)
	m.Functions(
		object.Fn3("socketpair(family=1, type=1, proto=0, /)", pair),
		object.Fn1("close(integer, /)", func(t *object.Thread, fd int) (object.Value, error) { return host.Done(t, host.Close(fd)) }),
		object.Fn1("dup(integer, /)", func(t *object.Thread, fd int) (object.Value, error) {
			twin, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
			return object.Int(twin), host.Error(t, err)
		}),
		object.Fn0("gethostname()", func(t *object.Thread) (object.Value, error) {
			name, err := os.Hostname()
			return host.Decode(name), host.Error(t, err)
		}),
		object.Fn0("getdefaulttimeout()", func(t *object.Thread) (object.Value, error) { return seconds(object.State[defaults](t).timeout), nil }),
		object.Fn1("setdefaulttimeout(timeout, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
			timeout, err := parseTimeout(t, v)
			if err == nil {
				object.State[defaults](t).timeout = timeout
			}
			return object.None, err
		}),
		swapping("htons", 16), swapping("ntohs", 16), swapping("htonl", 32), swapping("ntohl", 32),
	)
	return nil
}

func swapping(name string, width int) *object.Spec {
	return object.Fn1(name+"(x, /)", func(_ *object.Thread, x int) (object.Value, error) {
		if x < 0 || x>>width != 0 {
			return object.Nil, object.OverflowError.Errorf("%s: the value does not fit %d unsigned bits", name, width)
		}
		return object.Int(bits.ReverseBytes32(uint32(x)) >> (32 - width)), nil
	})
}

func seconds(timeout time.Duration) object.Value {
	if timeout < 0 {
		return object.None
	}
	return object.Float(timeout.Seconds())
}

func parseTimeout(t *object.Thread, v object.Value) (time.Duration, error) {
	timeout, err := selects.Timeout(t, v, time.Second)
	if err == nil && timeout < 0 && !v.IsNone() {
		err = object.ValueError.Exception("Timeout value out of range")
	}
	return timeout, err
}

func constants() map[string]int {
	return map[string]int{
		"AF_UNSPEC": unix.AF_UNSPEC, "AF_UNIX": unix.AF_UNIX, "AF_INET": unix.AF_INET, "AF_INET6": unix.AF_INET6,
		"SOCK_STREAM": unix.SOCK_STREAM, "SOCK_DGRAM": unix.SOCK_DGRAM, "SOCK_RAW": unix.SOCK_RAW, "SOCK_SEQPACKET": unix.SOCK_SEQPACKET,
		"SOL_SOCKET": unix.SOL_SOCKET, "SOL_IP": unix.IPPROTO_IP, "SOL_TCP": unix.IPPROTO_TCP, "SOL_UDP": unix.IPPROTO_UDP, "SOMAXCONN": unix.SOMAXCONN,
		"SO_REUSEADDR": unix.SO_REUSEADDR, "SO_REUSEPORT": unix.SO_REUSEPORT, "SO_KEEPALIVE": unix.SO_KEEPALIVE, "SO_BROADCAST": unix.SO_BROADCAST,
		"SO_LINGER": unix.SO_LINGER, "SO_SNDBUF": unix.SO_SNDBUF, "SO_RCVBUF": unix.SO_RCVBUF, "SO_SNDTIMEO": unix.SO_SNDTIMEO, "SO_RCVTIMEO": unix.SO_RCVTIMEO,
		"SO_ERROR": unix.SO_ERROR, "SO_TYPE": unix.SO_TYPE, "SO_ACCEPTCONN": unix.SO_ACCEPTCONN, "SO_OOBINLINE": unix.SO_OOBINLINE,
		"IPPROTO_IP": unix.IPPROTO_IP, "IPPROTO_ICMP": unix.IPPROTO_ICMP, "IPPROTO_TCP": unix.IPPROTO_TCP, "IPPROTO_UDP": unix.IPPROTO_UDP, "IPPROTO_IPV6": unix.IPPROTO_IPV6,
		"IP_TOS": unix.IP_TOS, "IP_TTL": unix.IP_TTL, "IP_ADD_MEMBERSHIP": unix.IP_ADD_MEMBERSHIP, "IP_DROP_MEMBERSHIP": unix.IP_DROP_MEMBERSHIP,
		"IP_MULTICAST_IF": unix.IP_MULTICAST_IF, "IP_MULTICAST_TTL": unix.IP_MULTICAST_TTL, "IP_MULTICAST_LOOP": unix.IP_MULTICAST_LOOP,
		"IPV6_V6ONLY": unix.IPV6_V6ONLY, "INADDR_ANY": 0, "INADDR_LOOPBACK": 0x7f000001, "INADDR_BROADCAST": 0xffffffff,
		"TCP_NODELAY": unix.TCP_NODELAY, "TCP_MAXSEG": unix.TCP_MAXSEG, "TCP_KEEPINTVL": unix.TCP_KEEPINTVL, "TCP_KEEPCNT": unix.TCP_KEEPCNT,
		"MSG_OOB": unix.MSG_OOB, "MSG_PEEK": unix.MSG_PEEK, "MSG_DONTWAIT": unix.MSG_DONTWAIT, "MSG_WAITALL": unix.MSG_WAITALL, "MSG_TRUNC": unix.MSG_TRUNC,
		"SHUT_RD": unix.SHUT_RD, "SHUT_WR": unix.SHUT_WR, "SHUT_RDWR": unix.SHUT_RDWR,
		"AI_PASSIVE": passive, "AI_CANONNAME": canonicalName, "AI_NUMERICHOST": numericHost, "AI_V4MAPPED": 8, "AI_ALL": 16, "AI_ADDRCONFIG": 32, "AI_NUMERICSERV": numericService,
		"NI_NUMERICHOST": 1, "NI_NUMERICSERV": 2, "NI_NOFQDN": 4, "NI_NAMEREQD": 8, "NI_DGRAM": 16,
		"EAI_NONAME": unknownName, "EAI_AGAIN": tryAgain, "EAI_FAIL": -4, "EAI_NODATA": -5, "EAI_FAMILY": -6, "EAI_SERVICE": unknownService,
	}
}
