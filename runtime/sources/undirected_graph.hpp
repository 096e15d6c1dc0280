#pragma once

#include "kernels/core/csr.hpp"

namespace spmvlab {

/// The pattern of A + Aᵀ without its diagonal, for a square A. Each vertex's neighbours ascend.
struct UndirectedGraph {
  struct Vertex {
    int64_t first, degree;
  };

  explicit UndirectedGraph(const CsrView& a);

  Buffer<Vertex> vertices;
  Buffer<int32_t> neighbours;  ///< there may be gaps between the lists
};

}  // namespace spmvlab
