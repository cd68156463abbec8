"""The code that runs in a kernel, or in the parent that kernels are forked from."""
