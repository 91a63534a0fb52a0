// Boost.JSON's own code, compiled in, so that no binary depends on one version of Boost.
#include <boost/json/src.hpp>
