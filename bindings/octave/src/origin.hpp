// Who wrote a function, as the folder that it lies in tells.
#pragma once

#include <octave/octave-config.h>
#include <octave/ov.h>

#include <cstdint>
#include <string>
#include <vector>

#include "arrayport/profile.hpp"

namespace arrayport::binding {

// Code of the first three origins is *library* code.
enum class Origin : std::uint8_t { octave, binding, package, user };

// Call it from the oct-file's own function, before the others here.
void note_binding_folder();

Origin origin_of_folder(const std::string& folder);
Origin origin_of(const octave_function& function);

// Whether `function` is written in Octave's language, and not by Octave's authors.
bool is_user_function(const octave_value& function);
bool caller_is_library();

// The innermost line of the user's files that is running. Empty at the prompt.
SourceLine user_line();

// Octave's own m-files under a folder such as "plot".
std::vector<std::string> core_function_names(const std::string& folder);
// Octave's own m-file of this name, whatever hides it on the path.
octave_value core_function(const std::string& name);

}  // namespace arrayport::binding
