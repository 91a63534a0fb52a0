// A MEX file that writes into its input, as some do to save a copy.
#include <octave/mex.h>

// What mkoctfile adds, and Octave 10 asks for.
extern "C" const int __octave_mex_soversion__ = 1;  // NOLINT

void mexFunction(int /*nlhs*/, mxArray* /*plhs*/[], int nrhs, const mxArray* prhs[]) {
  if (nrhs == 1) mxGetPr(prhs[0])[0] = 0;
}
