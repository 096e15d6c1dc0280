#include "experiments/cli/arguments.hpp"
#include "runtime/sources/files/file_source.hpp"
#include "runtime/sources/writing.hpp"

namespace spmvlab {
namespace {

class Convert final : public Command {
  Usage usage() override {
    return {"convert",
            "Writes a matrix as Matrix Market or PETSc binary, with values that read back exactly",
            {{"MATRIX", "", "a file or a generator", &matrix_, true},
             {"FILE", "", "ends in .mtx or .mtx.gz; or in .petsc, .bin or .dat", &file_, true}},
            matrix_help() + "\nExample:\n  spmvlab convert bcsstk01.rsa bcsstk01.mtx.gz"};
  }

  ExitStatus run() override {
    const auto source = open_source(matrix_);
    MatrixWriter writer(file_);
    note_if_complex(*source, "that real matrix is what is written");
    writer.write(source->read_all().view(), is_complex(*source) ? kComplexNote : "");
    return kDone;
  }

  std::string matrix_;
  std::string file_;
};

}  // namespace

std::unique_ptr<Command> convert_command() { return std::make_unique<Convert>(); }

}  // namespace spmvlab
