// Package statistics is the module _statistics.
//
// It is part of the engine's insides and is not offered as an API.
package statistics

import (
	"math"

	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Functions(object.Fn3("_normal_dist_inv_cdf(p, mu, sigma, /)", normalQuantile))
	return nil
}

// ratio is a quotient of polynomials, with the highest powers first.
type ratio struct{ above, below [8]float64 }

// The approximations of M. J. Wichura, "Algorithm AS 241", Applied Statistics 37 (1988).
var (
	centre = ratio{
		[8]float64{2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
			13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.3871328727963666080},
		[8]float64{5226.4952788528545610, 28729.085735721942674, 39307.895800092710610, 21213.794301586595867,
			5394.1960214247511077, 687.18700749205790830, 42.313330701600911252, 1},
	}
	nearTail = ratio{
		[8]float64{7.74545014278341407640e-4, 0.0227238449892691845833, 0.241780725177450611770, 1.27045825245236838258,
			3.64784832476320460504, 5.76949722146069140550, 4.63033784615654529590, 1.42343711074968357734},
		[8]float64{1.05075007164441684324e-9, 5.47593808499534494600e-4, 0.0151986665636164571966, 0.148103976427480074590,
			0.689767334985100004550, 1.67638483018380384940, 2.05319162663775882187, 1},
	}
	farTail = ratio{
		[8]float64{2.01033439929228813265e-7, 2.71155556874348757815e-5, 0.00124266094738807843860, 0.0265321895265761230930,
			0.296560571828504891230, 1.78482653991729133580, 5.46378491116411436990, 6.65790464350110377720},
		[8]float64{2.04426310338993978564e-15, 1.42151175831644588870e-7, 1.84631831751005468180e-5, 7.86869131145613259100e-4,
			0.0148753612908506148525, 0.136929880922735805310, 0.599832206555887937690, 1},
	}
)

// at returns scale times the ratio's value at x.
func (r *ratio) at(x, scale float64) float64 {
	var above, below float64
	for i := range r.above {
		above, below = float64(above*x)+r.above[i], float64(below*x)+r.below[i]
	}
	return above * scale / below
}

func normalQuantile(_ *object.Thread, p, mean, deviation float64) (object.Value, error) {
	if p <= 0 || p >= 1 {
		return object.Nil, object.ValueError.Exception("inv_cdf undefined for these parameters")
	}
	var z float64
	if q := p - 0.5; math.Abs(q) <= 0.425 {
		z = centre.at(0.180625-float64(q*q), q)
	} else if r := math.Sqrt(-libm.Log(min(p, 1-p))); r <= 5 {
		z = nearTail.at(r-1.6, math.Copysign(1, q))
	} else {
		z = farTail.at(r-5, math.Copysign(1, q))
	}
	return object.Float(mean + float64(z*deviation)), nil
}
