# The mutants of test_verdict_mutants.py that `check` passes, by the reason. fN is the random formula of seed N.
It takes the absolute value of a square or a root, or of an x whose logarithm is NaN anyway if it is negative:
  - f1/kernel.cpp `Abs(x, x, count);` dropped
  - f9/kernel.cpp `Abs(x, x, count);` dropped
  - f9/kernel.cpp `Abs(x, x, count);` dropped
It is the slope of abs where a square is negative:
  - f1/f1_grad/kernel.cpp `Muls(t2, dz, -1.0f, count);` 1.0f 1.5% off
The formula has s only in s / s:
  - f3 ignores s
The gradient passes through two subtractions, and the two wrong signs cancel:
  - f5 has the rule for - with the wrong sign
Only the sign of the quotient is used, and the divisor is 2:
  - f14/f14_grad/kernel.cpp `Div(t0, t0, t3, count);` dropped
It moves the bound of `s ** -2 < 1`, which only an s within 1% of 1 could show. `check` tries four values of s:
  - f16/kernel.cpp `const float t1_value = 1.0f / t0_value;` 1.0f 1.5% off
  - f16/f16_grad/kernel.cpp `Duplicate(t3, 1.0f, count);` 1.0f 1.5% off
The only sum is 1 plus a comparison, which has no slope:
  - f17 has the rule for + 1.5% off
  - f17 has the rule for + with the wrong sign
  - f17 has the rule for + dropped
It turns the sign of the operand of sigmoid's slope, which is even:
  - f18/f18_grad/kernel.cpp `Muls(t0, t0, -1.0f, count);` dropped
It weakens the guard against an index out of range, and `check` gives valid inputs only:
  - index_element_template/kernel.cpp `const float middle = 0.5f * static_cast<int32_t>(width - 1);` 0.5f 1.5% off
  - index_element_template/kernel.cpp `Abs(work, work, count);` dropped
The threshold is then lower, or the other zero, and still safe. More is sorted, with the same result:
  - topk/threshold.h `Adds(maxima_, maxima_, 0.0f, fold_.group_count);` dropped
  - topk/threshold.h `Max(maxima_, maxima_, maxima_[width], width);` dropped
Only the 310P runs it, and the test has the 910B's rules:
  - topk/lanes.h `Muls(incoming_, keys, 1.0f, count);` 1.0f 1.5% off
  - "topk/row_reader.h `if (keys_at_ != offset) Muls(keys, elements, largest_ ? 1.0f : -1.0f, count);` 1.0f 1.5% off"
