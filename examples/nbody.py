"""Follows a star and five planets under gravity, and shows that their energy is conserved.

Usage: krait examples/nbody.py [STEPS]
"""

import math
import sys
import time


class Body:
    def __init__(self, mass, position, velocity):
        self.mass = mass
        self.x, self.y, self.z = position
        self.vx, self.vy, self.vz = velocity


def make_system(planets):
    """Returns a star of unit mass, at rest with its planets, which are on tilted circular orbits."""
    star = Body(1.0, (0.0, 0.0, 0.0), (0.0, 0.0, 0.0))
    bodies = [star]
    for n in range(planets):
        radius, angle, tilt = 1.7**n, 2.4 * n, 0.03 * n
        speed = 1 / math.sqrt(radius)
        planet = Body(
            1e-4 * (n + 1),
            (radius * math.cos(angle), radius * math.sin(angle), 0.0),
            (-speed * math.sin(angle), speed * math.cos(angle), speed * tilt),
        )
        star.vx -= planet.vx * planet.mass
        star.vy -= planet.vy * planet.mass
        star.vz -= planet.vz * planet.mass
        bodies.append(planet)
    return bodies


def advance(bodies, pairs, dt):
    for a, b in pairs:
        dx, dy, dz = b.x - a.x, b.y - a.y, b.z - a.z
        squared = dx * dx + dy * dy + dz * dz
        pull = dt / (squared * math.sqrt(squared))
        a.vx += dx * pull * b.mass
        a.vy += dy * pull * b.mass
        a.vz += dz * pull * b.mass
        b.vx -= dx * pull * a.mass
        b.vy -= dy * pull * a.mass
        b.vz -= dz * pull * a.mass
    for body in bodies:
        body.x += body.vx * dt
        body.y += body.vy * dt
        body.z += body.vz * dt


def energy(bodies, pairs):
    kinetic = sum(b.mass * (b.vx**2 + b.vy**2 + b.vz**2) / 2 for b in bodies)
    potential = sum(a.mass * b.mass / math.dist((a.x, a.y, a.z), (b.x, b.y, b.z)) for a, b in pairs)
    return kinetic - potential


def main():
    steps = int(sys.argv[1]) if len(sys.argv) > 1 else 500_000
    bodies = make_system(5)
    pairs = [(a, b) for i, a in enumerate(bodies) for b in bodies[i + 1 :]]
    print(f"energy before: {energy(bodies, pairs):.9f}")
    start = time.perf_counter()
    for _ in range(steps):
        advance(bodies, pairs, 0.001)
    print(f"energy after:  {energy(bodies, pairs):.9f}")
    print(f"{steps:,} steps in {time.perf_counter() - start:.2f} s on {sys.implementation.name}", file=sys.stderr)


if __name__ == "__main__":
    main()
