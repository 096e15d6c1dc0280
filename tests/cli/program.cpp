#include "tests/cli/program.hpp"

#include "analysis/results/store.hpp"
#include "runtime/process/process.hpp"

namespace spmvlab::test {

Outcome Program::spmvlab(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), SPMVLAB_PROGRAM);
  arguments.insert(arguments.begin(), prefix.begin(), prefix.end());
  const auto out = dir.path() / "stdout";
  const auto err = dir.path() / "stderr";
  const auto status = Process(arguments, {environment, out, err, dir.path()}).wait(500);
  return last = {status.value_or(-1), read_file(out), read_file(err)};
}

std::vector<Record> Program::sweep(const std::string& keys, int expected_status) {
  std::filesystem::remove_all(dir.path() / "out");
  dir.write("sweep.json", R"({"stop": {"max_seconds": 0}, )" + keys + "}");
  EXPECT_EQ(spmvlab({"run", "sweep.json", "-o", "out"}).status, expected_status) << last.out << last.err;
  return read_records(dir.path() / "out");
}

}  // namespace spmvlab::test
