#include <Eigen/SparseCore>

#include "experiments/peers/peer.hpp"

namespace spmvlab::peers {
namespace {

class EigenPeer {
 public:
  static constexpr const char* kName = "eigen";
  static constexpr const char* kSummary = "Eigen's row-major sparse matrix, which it multiplies with OpenMP";
  static constexpr const char* const* kSettings = nullptr;
  static constexpr bool kDistributed = false;

  EigenPeer(const Matrix& a, std::string_view)
      : arrays_(a),
        a_(a.rows, a.cols, arrays_.col.size(), arrays_.start.data(), arrays_.col.data(), arrays_.val.data()) {}

  void multiply(const double* x, double* y) const {
    Eigen::Map<Eigen::VectorXd>(y, a_.rows()).noalias() = a_ * Eigen::Map<const Eigen::VectorXd>(x, a_.cols());
  }

  int64_t matrix_bytes() const { return arrays_.bytes(); }

 private:
  Csr32 arrays_;
  Eigen::Map<Eigen::SparseMatrix<double, Eigen::RowMajor>> a_;
};

}  // namespace
}  // namespace spmvlab::peers

const spmvlab_plugin* spmvlab_plugin_entry() { return spmvlab::peers::describe<spmvlab::peers::EigenPeer>(); }
