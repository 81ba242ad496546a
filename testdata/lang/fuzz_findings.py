# Programs on which the tiers once disagreed, shrunk.


# The factors of a product may be far larger than its modulus.
def product_modulo():
    total = 0
    for i in range(3000):
        total += (i * 2**50) * 2**62 % 5 + (i * 2**50) * 0x9E3779B97F4A7C15 % 2001
    return total


print(product_modulo())


# A comprehension in a "try" hides a variable that is a cell both inside it and outside.
def hidden_cell():
    for j in 5, 6:
        try:
            made = [lambda: j for j in range(2)]
        except ValueError:
            pass
    return made[0](), j


print(hidden_cell())
