#include "runtime/sources/dense.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <limits>

#include "runtime/process/output_file.hpp"
#include "tests/runtime/sources/helpers.hpp"

namespace spmvlab::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTenth = "%%MatrixMarket matrix array real general\n1 1\n0.1\n";

Dense tenth() { return {1, 1, Buffer<double>(1, 0.1)}; }

TEST(Dense, RoundTripsEveryBit) {
  using Limits = std::numeric_limits<double>;
  Dense dense{50000, 3, Buffer<double>(150000)};
  for (int64_t k = 0; k < dense.values.size(); ++k) dense.values[k] = 1.0 / (k + 3);
  const double special[] = {-0.0, -Limits::infinity(), Limits::quiet_NaN(), Limits::denorm_min(), -Limits::min()};
  std::ranges::copy(special, dense.values.begin());
  const ScratchDir dir;
  write_dense(dir.path() / "y.mtx", dense);
  const Dense back = read_dense(dir.path() / "y.mtx");
  EXPECT_EQ(back.rows, 50000);
  EXPECT_EQ(back.cols, 3);
  EXPECT_TRUE(same_bits(back.values, dense.values));
}

TEST(Dense, FillsInTheZerosOfACoordinateFile) {
  const ScratchDir dir;
  const Dense x = read_dense(dir.write("x.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 7\n"));
  EXPECT_THAT(listed(x.values), ElementsAre(0, 0, 7, 0));
}

TEST(Dense, ReplacesTheFileBehindALinkAndKeepsItsPermissions) {
  const ScratchDir dir;
  const std::string target = dir.write("y.mtx", "old");
  fs::permissions(target, fs::perms::owner_all);
  fs::create_symlink(target, dir.path() / "link");
  write_dense(dir.path() / "link", tenth());
  EXPECT_EQ(read_file(target), kTenth);
  EXPECT_EQ(fs::status(target).permissions(), fs::perms::owner_all);
}

TEST(Dense, WritesStraightIntoAPipe) {
  const ScratchDir dir;
  const std::string pipe = dir.path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  write_dense(pipe, tenth());
  std::string text(kTenth.size(), ' ');
  EXPECT_EQ(read(reader, text.data(), text.size()), std::ssize(text));
  EXPECT_EQ(text, kTenth);
  close(reader);
}

TEST(Dense, ReportsWriteErrors) {
  const ScratchDir dir;
  EXPECT_THAT(refusal([&] { write_dense(dir.path() / "absent/y.mtx", tenth()); }), HasSubstr("y.mtx: cannot write"));
  EXPECT_THAT(refusal([&] { write_dense("/dev/full", tenth()); }), HasSubstr("No space left"));
}

TEST(OutputFile, ChangesNothingUnlessCommitted) {
  const ScratchDir dir;
  const std::string path = dir.write("y.mtx", "old");
  OutputFile(path).write("new");
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(dir.path()), {}), 1);
}

}  // namespace
}  // namespace spmvlab::test
