#pragma once

namespace octave {
class type_info;
}

namespace arrayport::binding {

// Defines Octave's operators for gpuArrays, and the functions that name them, such as `plus`.
void install_operators(octave::type_info& types);

}  // namespace arrayport::binding
