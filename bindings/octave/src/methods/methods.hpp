// One function for each file in this folder.
#pragma once

#include <octave/octave-config.h>
#include <octave/ovl.h>

#include <string>

namespace arrayport::binding {

void install_arrayfun();
void install_composed();
void install_creation();
void install_elementwise();
void install_fourier();
void install_identity();
void install_linalg();
void install_order();
void install_pages();
void install_reductions();
void install_scans();
void install_shape();
void install_signals();
void install_workspace();
// After the dense methods of the same names.
void install_sparse();
// Covers the names that have no method yet, so it comes last.
void install_generic();

// gpuArray(x)
octave_value_list construct(const octave_value_list& arguments, int outputs);
// gpuArray.zeros(...) and its kin
octave_value_list call_static(const std::string& name, const octave_value_list& arguments);

}  // namespace arrayport::binding
