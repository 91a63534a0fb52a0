"""The jobs of the hardware check in CuPy, PyTorch, JAX and NumPy."""
