"""Each case as one plan of skipfft."""

from __future__ import annotations

from dataclasses import replace

import fused_binding as api
from fused_binding import int32s, int64s
from fused_cases import Array, Case, Convolution, Problem, Spectrogram
from fused_measure import Machine, Outcome, measure, unwritten_output


def describe(case: Case, batch: int) -> api.Desc | api.ConvolutionDesc:
    if isinstance(case, Spectrogram):
        return api.Desc(
            kind=api.KIND_R2C,
            rank=3,
            shape=int64s(batch, case.frames, case.window),
            in_strides=int64s(case.samples, case.hop, 1),
            axes=int32s(2),
            axis_count=1,
            in_factor_strides=int64s(0, 0, 1),
            output=api.OUTPUT_POWER,
        )
    count = len(case.shape)
    layout = {
        "rank": 1 + count,
        "shape": int64s(batch, *case.shape),
        "axes": int32s(*range(1, 1 + count)),
        "axis_count": count,
    }
    if isinstance(case, Convolution):
        filter_shape = int64s(1, *case.weights_shape)
        return api.ConvolutionDesc(mode=api.MODES[case.mode], filter_shape=filter_shape, **layout)
    return api.Desc(kind=api.KIND_R2R, r2r=int32s(*[api.DCT2] * count), **layout)


def measure_skipfft(
    library: api.Library, device: int, machine: Machine, problem: Problem
) -> Outcome:
    case, arrays, address = problem.case, machine.arrays, machine.address
    source, target = arrays.asarray(problem.signal), unwritten_output(machine, problem)
    desc = describe(case, problem.batch)
    desc.device, desc.effort = device, api.EFFORT_TUNED
    plan = library.create_plan(desc)
    info = library.plan_info(plan)

    call = api.Call()
    if info.scratch_bytes:
        scratch = arrays.empty(info.scratch_bytes, "uint8")
        call.scratch, call.scratch_bytes = address(scratch), info.scratch_bytes
    if isinstance(case, Spectrogram):
        window = arrays.asarray(problem.weights)
        call.in_factor = address(window)
    elif isinstance(case, Convolution):
        weights = arrays.asarray(problem.weights)
        spectrum = arrays.empty(library.spectrum_bytes(plan), "uint8")
        library.prepare_filter(plan, address(weights), address(spectrum))
        call.filter_spectrum = address(spectrum)

    def queue() -> Array:
        library.execute(plan, address(source), address(target), call)
        return target

    return replace(measure(machine, problem, queue), passes=info.passes)
