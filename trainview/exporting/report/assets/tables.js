// Reading the tables that Python worked out.

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** The value of `ys` where the rising `xs` reach `x`. Beyond their ends it holds. */
function lookUp(xs, ys, x) {
  const after = xs.findIndex((each) => each >= x);
  if (after <= 0) return after === 0 ? ys[0] : ys[ys.length - 1];
  const share = (x - xs[after - 1]) / (xs[after] - xs[after - 1]);
  return ys[after - 1] + share * (ys[after] - ys[after - 1]);
}
