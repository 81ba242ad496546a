from ctypes import c_int, c_void_p, sizeof

print(sizeof(c_int), sizeof(c_void_p), c_int)
try:
    sizeof(int)
except TypeError as e:
    print(e)
