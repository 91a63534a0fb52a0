# `pkg install` runs this in src/, and then copies ../inst and ../bin. So the libraries and the
# plugins go inside inst/, where the binding and the command look for them.
mkoctfile := $(or $(filter-out --verbose,$(MKOCTFILE)),$(shell command -v mkoctfile))

install: configure
	+cmake --build build --target arrayport_product
	cmake --install build --strip --component runtime
	cmake --install build --strip --component octave
	rm -r staged/lib/arrayport/octave/packinfo
	mkdir -p ../inst
	cp -R staged/lib/arrayport/octave/. ../inst
	rm -r staged/lib/arrayport/octave
	cp -R staged/lib ../inst
	cp staged/share/doc/arrayport/copyright ../doc
	if [ -d staged/bin ]; then cp -R staged/bin ..; fi

# post_install.m shows the user what this says that it left out.
configure:
	@command -v cmake >/dev/null || { echo 'arrayport: cannot build: cmake was not found'; exit 1; }
	cmake -S . -B build -G 'Unix Makefiles' --log-level=NOTICE -DCMAKE_BUILD_TYPE=Release \
	  -DMKOCTFILE=$(mkoctfile) -DCMAKE_PREFIX_PATH="$$HOME/.local/share/arrayport/boost/usr" \
	  -DCMAKE_INSTALL_PREFIX="$(CURDIR)/staged" -DCMAKE_INSTALL_LIBDIR=lib >configure.log 2>&1 || \
	  { cat configure.log; grep '^\(SystemRequirements\|BuildRequires\)' ../DESCRIPTION; exit 1; }

.PHONY: install configure
