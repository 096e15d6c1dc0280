// Runs the built program as a user does.
#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "analysis/results/record.hpp"
#include "tests/support/files.hpp"

namespace spmvlab::test {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

class Program : public testing::Test {
 protected:
  /// In the scratch folder, with `environment`, and after the words of `prefix`.
  Outcome spmvlab(std::vector<std::string> arguments);
  /// The records of a very brief sweep. `keys` are the members of its config.
  std::vector<Record> sweep(const std::string& keys, int expected_status = 0);

  ScratchDir dir;
  std::map<std::string, std::string> environment;
  std::vector<std::string> prefix;
  Outcome last;
};

/// `Fixture`, with a number of ranks as the parameter.
template <class Fixture = Program>
class WithRanks : public Fixture, public testing::WithParamInterface<int> {
 protected:
  void SetUp() override {
    if (GetParam() > 4 && std::getenv("SPMVLAB_SANITIZED") != nullptr)
      GTEST_SKIP() << "more than four ranks take too long under a sanitizer";
  }
};

}  // namespace spmvlab::test
