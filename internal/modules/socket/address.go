//go:build unix

package socket

import (
	"context"
	"errors"
	"math"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// The flags and the errors of getaddrinfo.
const (
	passive, canonicalName, numericHost, numericService = 1, 2, 4, 0x400
	unknownName, tryAgain, unknownService               = -2, -3, -8
)

func nameFunctions() []*object.Spec {
	return []*object.Spec{
		object.Fn6("getaddrinfo(host, port, family=0, type=0, proto=0, flags=0)", addressInfo),
		object.Fn1("gethostbyname(host, /)", func(t *object.Thread, name object.Value) (object.Value, error) {
			found, err := resolve(t, name, unix.AF_INET, passive)
			if err != nil {
				return object.Nil, err
			}
			return object.String(found[0].String()), nil
		}),
		object.Fn1("gethostbyname_ex(host, /)", func(t *object.Thread, name object.Value) (object.Value, error) {
			found, err := resolve(t, name, unix.AF_INET, passive)
			return hostEntry(name, nil, found), err
		}),
		object.Fn1("gethostbyaddr(host, /)", hostByAddress),
		object.Fn2("getservbyname(servicename, protocolname='tcp', /)", func(_ *object.Thread, service, protocol string) (object.Value, error) {
			port, err := net.LookupPort(protocol, service)
			if err != nil {
				return object.Nil, object.OSError.Exception("service/proto not found")
			}
			return object.Int(port), nil
		}),
		object.Fn2("inet_pton(af, ip, /)", pack), object.Fn2("inet_ntop(af, packed_ip, /)", unpack),
		object.Fn1("inet_aton(ip_addr, /)", func(t *object.Thread, text string) (object.Value, error) { return pack(t, unix.AF_INET, text) }),
		object.Fn1("inet_ntoa(packed_ip, /)", func(t *object.Thread, data []byte) (object.Value, error) { return unpack(t, unix.AF_INET, data) }),
	}
}

func familyOf(ip netip.Addr) int {
	if ip.Is4() {
		return unix.AF_INET
	}
	return unix.AF_INET6
}

func pack(_ *object.Thread, family int, text string) (object.Value, error) {
	ip, err := netip.ParseAddr(text)
	if err != nil || familyOf(ip) != family || ip.Zone() != "" {
		return object.Nil, object.OSError.Exception("illegal IP address string passed to inet_pton")
	}
	return object.NewBytes(ip.AsSlice()), nil
}

func unpack(_ *object.Thread, family int, data []byte) (object.Value, error) {
	ip, ok := netip.AddrFromSlice(data)
	if !ok || familyOf(ip) != family {
		return object.Nil, object.ValueError.Exception("invalid length of packed IP address string")
	}
	return object.String(ip.String()), nil
}

func lookupFailure(t *object.Thread, code int) error {
	message := map[int]string{
		unknownName: "Name or service not known", tryAgain: "Temporary failure in name resolution", unknownService: "Servname not supported for ai_socktype",
	}[code]
	return t.Raise(lookupError, object.Int(code), object.String(message))
}

// lookUp runs a query of the name service, which a signal handler may cut short.
func lookUp(t *object.Thread, query func(context.Context)) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	done := make(chan struct{})
	go func() {
		defer close(done)
		query(ctx)
	}()
	_, err := t.Wait(done, object.Forever)
	return err
}

func hostName(t *object.Thread, v object.Value) (string, error) {
	var err error
	if s := v.Str(); s != nil && s.IsASCII() {
		return s.String(), nil
	} else if s != nil {
		v, err = t.CallMethod(v, t.Intern("encode"), object.String("idna"))
	}
	if err != nil || v.IsNone() {
		return "", err
	}
	data, err := t.BytesOf(v)
	return string(data), err
}

// resolve returns at least one address of a host, which may be None or empty for this one.
func resolve(t *object.Thread, v object.Value, family, flags int) ([]netip.Addr, error) {
	name, err := hostName(t, v)
	if err != nil {
		return nil, err
	}
	var all []netip.Addr
	literal, err := netip.ParseAddr(strings.Replace(name, "<broadcast>", "255.255.255.255", 1))
	switch {
	case name == "" && flags&passive != 0:
		all = []netip.Addr{netip.IPv4Unspecified(), netip.IPv6Unspecified()}
	case name == "":
		all = []netip.Addr{netip.IPv6Loopback(), netip.AddrFrom4([4]byte{127, 0, 0, 1})}
	case err == nil:
		all = []netip.Addr{literal}
	case flags&numericHost == 0:
		var answer []netip.Addr
		var failure error
		if err := lookUp(t, func(ctx context.Context) { answer, failure = net.DefaultResolver.LookupNetIP(ctx, "ip", name) }); err != nil {
			return nil, err
		}
		if dns, ok := errors.AsType[*net.DNSError](failure); ok && !dns.IsNotFound {
			return nil, lookupFailure(t, tryAgain)
		}
		for _, ip := range answer {
			all = append(all, ip.Unmap())
		}
	}
	var found []netip.Addr
	for _, ip := range all {
		if family == unix.AF_UNSPEC || family == familyOf(ip) {
			found = append(found, ip)
		}
	}
	if found == nil {
		return nil, lookupFailure(t, unknownName)
	}
	return found, nil
}

func servicePort(t *object.Thread, v object.Value, flags int) (int, error) {
	if v.IsInt() {
		v = object.String(v.Big().String())
	}
	service, err := hostName(t, v)
	if err != nil || service == "" {
		return 0, err
	}
	if _, err := strconv.Atoi(service); err != nil && flags&numericService != 0 {
		return 0, lookupFailure(t, unknownName)
	}
	port, err := net.LookupPort("", service)
	if err != nil {
		return 0, lookupFailure(t, unknownService)
	}
	return port, nil
}

func addressInfo(t *object.Thread, name, service object.Value, family, kind, protocol, flags int) (object.Value, error) {
	port, err := servicePort(t, service, flags)
	if err != nil {
		return object.Nil, err
	}
	if name.IsNone() && service.IsNone() {
		return object.Nil, lookupFailure(t, unknownName)
	}
	found, err := resolve(t, name, family, flags)
	list := object.NewList()
	for _, ip := range found {
		for _, way := range [...][2]int{{unix.SOCK_STREAM, unix.IPPROTO_TCP}, {unix.SOCK_DGRAM, unix.IPPROTO_UDP}, {unix.SOCK_RAW, 0}} {
			if kind != 0 && kind != way[0] || protocol != 0 && protocol != way[1] && kind != unix.SOCK_RAW {
				continue
			}
			canonical := object.EmptyStr.Value()
			if flags&canonicalName != 0 && list.Len() == 0 && name.Str() != nil {
				canonical = name
			}
			list.Append(object.TupleOf(object.Int(familyOf(ip)), object.Int(way[0]), object.Int(max(way[1], protocol)), canonical, addressValue(ipAddress(ip, port, 0))))
		}
	}
	return object.Result(list, err)
}

func hostEntry(name object.Value, aliases []string, addresses []netip.Addr) object.Value {
	list := object.NewList()
	for _, ip := range addresses {
		list.Append(object.String(ip.String()))
	}
	return object.TupleOf(name, host.DecodeAll(aliases).Value(), list.Value())
}

func hostByAddress(t *object.Thread, v object.Value) (object.Value, error) {
	found, err := resolve(t, v, unix.AF_UNSPEC, passive)
	var names []string
	if err == nil {
		err = lookUp(t, func(ctx context.Context) { names, _ = net.DefaultResolver.LookupAddr(ctx, found[0].String()) })
	}
	if err != nil {
		return object.Nil, err
	}
	if len(names) == 0 {
		return object.Nil, t.Raise(hostError, object.Int(1), object.String("Unknown host"))
	}
	return hostEntry(host.Decode(strings.TrimSuffix(names[0], ".")), names[1:], found[:1]), nil
}

func ipAddress(ip netip.Addr, port, scope int) unix.Sockaddr {
	if ip.Is4() {
		return &unix.SockaddrInet4{Port: port, Addr: ip.As4()}
	}
	return &unix.SockaddrInet6{Port: port, Addr: ip.As16(), ZoneId: uint32(scope)}
}

func addressValue(address unix.Sockaddr) object.Value {
	switch a := address.(type) {
	case *unix.SockaddrInet4:
		return object.TupleOf(object.String(netip.AddrFrom4(a.Addr).String()), object.Int(a.Port))
	case *unix.SockaddrInet6:
		return object.TupleOf(object.String(netip.AddrFrom16(a.Addr).String()), object.Int(a.Port), object.Int(0), object.Int(a.ZoneId))
	case *unix.SockaddrUnix:
		// Go writes the NUL that starts an abstract name, or an empty one, as @.
		if name, abstract := strings.CutPrefix(a.Name, "@"); abstract && name != "" {
			return object.BytesFromString("\x00" + name)
		} else {
			return host.Decode(name)
		}
	}
	return object.None
}

func (s *socket) parseAddress(t *object.Thread, function string, v object.Value) (unix.Sockaddr, error) {
	switch s.family {
	case unix.AF_INET, unix.AF_INET6:
	case unix.AF_UNIX:
		if v.Str() != nil {
			path, err := host.Encode(t, v.Str())
			return &unix.SockaddrUnix{Name: path}, err
		}
		path, err := t.BytesOf(v)
		return &unix.SockaddrUnix{Name: string(path)}, err
	default:
		return nil, object.OSError.Errorf("%s(): bad family", function)
	}
	parts := v.Tuple().Items()
	if len(parts) < 2 || len(parts) > 4 || len(parts) > 2 && s.family == unix.AF_INET || parts[0].IsNone() {
		return nil, object.TypeError.Errorf("%s(): the address must be a tuple (host, port), not %s", function, t.Show(v))
	}
	var numbers [3]int // the port, the flow and the scope
	for i, part := range parts[1:] {
		var err error
		if numbers[i], err = t.AsInt(part); err != nil {
			return nil, err
		}
	}
	if numbers[0] < 0 || numbers[0] > math.MaxUint16 {
		return nil, object.OverflowError.Errorf("%s(): port must be 0-65535.", function)
	}
	found, err := resolve(t, parts[0], s.family, passive)
	if err != nil {
		return nil, err
	}
	return ipAddress(found[0], numbers[0], numbers[2]), nil
}
