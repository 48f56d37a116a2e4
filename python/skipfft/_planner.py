"""Decides how an array is transformed, once for each request and layout."""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from skipfft import _native
from skipfft._arrays.family import (
    Array,
    Family,
    Layout,
    Shape,
    corner,
    is_gpu,
    packed_strides,
)
from skipfft._descriptor import describe
from skipfft._dtypes import common_precision, dtype_of, is_complex
from skipfft._request import Request, Transform, resolve
from skipfft._runner import Runner

# Takes the input, its address and the output or None, and returns the output.
Step = Callable[[Array, int, Array | None], Array]


class Target(NamedTuple):
    """An output that is not simply another packed array."""

    strides: Shape
    in_place: bool


def working_dtypes(transform: Transform, dtype: str) -> tuple[str, str]:
    """The types that the library reads and writes."""
    precision = common_precision(dtype)
    if transform.is_r2r:
        return (dtype_of(precision, is_complex(dtype)),) * 2
    if transform.kind == "r2c" and is_complex(dtype):
        raise TypeError("x must be a real sequence")
    reads, writes = transform.kind == "c2r" or is_complex(dtype), transform.kind != "c2r"
    return dtype_of(precision, reads), dtype_of(precision, writes)


class Planner:
    def __init__(self, capacity: int | None, effort: int = _native.EFFORT_DEFAULT) -> None:
        self._effort = effort
        self._find_step = functools.lru_cache(capacity)(self._make_step)

    def forget(self) -> None:
        self._find_step.cache_clear()

    def compute(
        self,
        family: Family,
        x: Array,
        request: Request,
        out: Array | None = None,
        target: Target | None = None,
    ) -> Array:
        address, layout = family.read(x)
        return self._find_step(family, request, x.dtype, layout, target)(x, address, out)

    def _make_plan(self, **fields: Any) -> _native.Plan:
        return _native.Plan.transform(**fields)

    def _make_step(
        self, family: Family, request: Request, dtype: Any, layout: Layout, target: Target | None
    ) -> Step:
        transform = resolve(request, layout[1])
        if not transform.axes:
            return lambda x, address, out: _deliver(x, out)
        return self._step_for(family, transform, family.dtype_name(dtype), layout, target)

    def _step_for(
        self,
        family: Family,
        transform: Transform,
        dtype: str,
        layout: Layout,
        target: Target | None,
    ) -> Step:
        device, shape, strides = layout
        in_dtype, out_dtype = working_dtypes(transform, dtype)
        whole, out_shape = transform.in_shape(shape), transform.out_shape(shape)
        part = tuple(map(min, shape, whole))
        in_pairs = transform.is_r2r and is_complex(dtype)
        if 0 in whole:
            allocate = family.allocator(device, out_shape, out_dtype)
            return lambda x, address, out: allocate(x) if out is None else out
        if len(shape) + in_pairs > _native.MAX_RANK:
            return lambda x, address, out: _deliver(self._by_axis(family, x, transform), out)

        def through_copy(x: Array, address: int, out: Array | None) -> Array:
            copy = family.copy(x if part == shape else x[corner(part)], in_dtype, whole)
            if not family.address(copy):
                raise TypeError(f"a {type(x).__name__} has no data to transform")
            elsewhere = target and Target(target.strides, in_place=False)
            return self.compute(family, copy, transform, out, elsewhere)

        if strides is None or dtype != in_dtype or 0 in shape:
            return through_copy
        out_strides = target.strides if target else packed_strides(out_shape)
        fields = describe(transform, shape, strides, out_strides, in_pairs)
        fields.update(device=device, precision=common_precision(dtype))
        fields["flags"] |= _native.IN_PLACE if target and target.in_place else 0
        if transform.kind == "c2c" and not is_complex(dtype):
            fields["flags"] |= _native.REAL_INPUT
        fields["effort"] = _native.EFFORT_DEFAULT if transform.is_r2r else self._effort
        if part != whole and not transform.is_r2r and _would_be_instant(fields):
            return through_copy
        return Runner(family, self._make_plan(**fields), device, out_shape, out_dtype).run

    def _by_axis(self, family: Family, x: Array, transform: Transform) -> Array:
        """For more axes than a plan can have."""
        order = list(zip(transform.axes, transform.lengths, strict=True))
        for axis, length in reversed(order) if transform.kind == "r2c" else order:
            kind = transform.kind if transform.is_r2r or axis == transform.axes[-1] else "c2c"
            before, after = x.shape[:axis], x.shape[axis + 1 :]
            lines = x.reshape(math.prod(before), x.shape[axis], math.prod(after))
            one_axis = transform._replace(kind=kind, lengths=(length,), axes=(1,))
            lines = self.compute(family, lines, one_axis)
            x = lines.reshape(*before, lines.shape[1], *after)
        return x


def _deliver(result: Array, out: Array | None) -> Array:
    if out is None:
        return result
    out[...] = result
    return out


def _would_be_instant(fields: dict[str, Any]) -> bool:
    """Padding within the kernels compiles them, which a copy spares a small problem."""
    if fields["effort"] != _native.EFFORT_DEFAULT or not is_gpu(fields["device"]):
        return bool(fields["effort"] == _native.EFFORT_INSTANT)
    padded: dict[str, Any] = fields | {"in_shape": None, "in_strides": None}
    padded["flags"] = fields["flags"] | _native.DESCRIBE_ONLY
    return _native.Plan.transform(**padded).query()[0] == _native.EFFORT_INSTANT
