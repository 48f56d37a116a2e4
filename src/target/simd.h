/* IR to C statements on vectors, in the terms of cpu/simd/vector.h. */
#ifndef SF_TARGET_SIMD_H
#define SF_TARGET_SIMD_H

#include "ir/ir.h"

/* For a straight run of F64 arithmetic between loads and stores of pairs, in which every store
 * depends on every load. The text suits either precision. It reads the pair at an offset with the
 * macros LOAD(offset) or, from a table, TABLE(offset), and writes it with STORE(offset, re, im).
 * With `frugal`, whatever frees a register is done at once. That pays where a butterfly's values
 * far outnumber the registers, but puts instructions closer to those that they wait for. */
void sf_simd_statements(const sf_ir *ir, bool frugal, sf_text *text);

#endif
