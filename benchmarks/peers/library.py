"""NumPy's interface, and what each peer spells differently."""

import importlib
import math
from collections.abc import Callable
from typing import Any

from . import Array

Work = Callable[..., Array]


def module(name: str) -> Any:
    return importlib.import_module(name)


class NumPy:
    name = "numpy"

    def __init__(self, ordinal: int) -> None:
        self.xp = module(self.name)
        self.generator = self.xp.random.default_rng(1)

    def device(self) -> str:
        return "cpu"

    def wait(self, result: Array) -> None:
        pass

    def fused(self, work: Work) -> Work:
        return work

    def random(self, *shape: int) -> Array:
        return self.generator.random(shape)

    def normal(self, step: int, like: Array) -> Array:
        return self.generator.standard_normal(like.shape, dtype=like.dtype)

    def cast(self, x: Array, dtype: str) -> Array:
        return x.astype(dtype)

    def padded(self, x: Array) -> Array:
        return self.xp.pad(x, 1)

    def erfc(self, x: Array) -> Array:
        return self.xp.vectorize(math.erfc)(x)

    def sort(self, x: Array) -> Array:
        return self.xp.sort(x)

    def stable_order(self, x: Array) -> Array:
        return self.xp.argsort(x, kind="stable")

    def assigned(self, x: Array, index: Any, values: Array) -> Array:
        x[index] = values
        return x


class CuPy(NumPy):
    name = "cupy"

    def __init__(self, ordinal: int) -> None:
        module("cupy").cuda.Device(ordinal).use()
        super().__init__(ordinal)
        self.special = module("cupyx.scipy.special")

    def device(self) -> str:
        return f"cuda:{self.xp.cuda.Device().id}"

    def wait(self, result: Array) -> None:
        self.xp.cuda.Device().synchronize()

    def fused(self, work: Work) -> Work:
        fused: Work = self.xp.fuse(work)
        return fused

    def erfc(self, x: Array) -> Array:
        return self.special.erfc(x)

    def stable_order(self, x: Array) -> Array:
        return self.xp.argsort(x)  # which is always stable


class Torch(NumPy):
    name = "torch"

    def __init__(self, ordinal: int) -> None:
        self.xp = module("torch")
        self.xp.set_default_dtype(self.xp.float64)
        if self.xp.cuda.is_available():
            self.xp.cuda.set_device(ordinal)
            self.xp.set_default_device("cuda")

    def device(self) -> str:
        return str(self.xp.zeros(1).device)

    def wait(self, result: Array) -> None:
        if result.is_cuda:
            self.xp.cuda.synchronize()

    def fused(self, work: Work) -> Work:
        fused: Work = self.xp.compile(work, dynamic=False)
        return fused

    def random(self, *shape: int) -> Array:
        return self.xp.rand(shape)

    def normal(self, step: int, like: Array) -> Array:
        return self.xp.randn_like(like)

    def cast(self, x: Array, dtype: str) -> Array:
        return x.to(getattr(self.xp, dtype))

    def padded(self, x: Array) -> Array:
        return self.xp.nn.functional.pad(x, (1, 1, 1, 1))

    def erfc(self, x: Array) -> Array:
        return self.xp.erfc(x)

    def sort(self, x: Array) -> Array:
        return self.xp.sort(x).values

    def stable_order(self, x: Array) -> Array:
        return self.xp.argsort(x, stable=True)


class Jax(NumPy):
    name = "jax"

    def __init__(self, ordinal: int) -> None:
        self.jax = module("jax")
        self.jax.config.update("jax_enable_x64", True)
        self.jax.config.update("jax_default_device", self.jax.devices()[ordinal])
        self.xp = module("jax.numpy")
        self.special = module("jax.scipy.special")
        self.key = self.jax.random.key(1)

    def device(self) -> str:
        return str(self.xp.zeros(1).device)

    def wait(self, result: Array) -> None:
        result.block_until_ready()

    def fused(self, work: Work) -> Work:
        fused: Work = self.jax.jit(work)
        return fused

    def random(self, *shape: int) -> Array:
        self.key, key = self.jax.random.split(self.key)
        return self.jax.random.uniform(key, shape)

    def normal(self, step: int, like: Array) -> Array:
        return self.jax.random.normal(self.jax.random.key(step), like.shape, like.dtype)

    def erfc(self, x: Array) -> Array:
        return self.special.erfc(x)

    def stable_order(self, x: Array) -> Array:
        return self.xp.argsort(x, stable=True)

    def assigned(self, x: Array, index: Any, values: Array) -> Array:
        return x.at[index].set(values)


LIBRARIES = {library.name: library for library in (NumPy, CuPy, Torch, Jax)}
