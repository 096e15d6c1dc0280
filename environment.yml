# A build that needs no root: see docs/development.md.
name: spmvlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc >=16
  - gxx >=16
  - meson
  - ninja
  - pkg-config
  - openmpi >=5
  - libhwloc
  - libxml2-devel  # hwloc.pc names it
  - nlohmann_json
  - cli11
  - fmt
  - libarchive
  - zlib
  - metis
  - openblas * openmp*
  - gnuplot
  - gtest
  - gmock
  - rapidcheck
