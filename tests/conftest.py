import dashboard  # noqa: F401  (it sets OpenBLAS to one thread, before NumPy loads)
