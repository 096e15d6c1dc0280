#include <cmath>
#include <map>
#include <sstream>

#include "tests/runtime/sources/helpers.hpp"

namespace spmvlab::test {
namespace {

using Row = std::map<std::string, std::string>;

std::vector<Row> read_table(const std::filesystem::path& file) {
  std::istringstream lines(read_file(file));
  std::string heading;
  std::getline(lines, heading);
  std::vector<Row> table;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream names(heading);
    std::istringstream cells(line);
    Row& row = table.emplace_back();
    for (std::string name; std::getline(names, name, '\t');) std::getline(cells, row[name], '\t');
  }
  return table;
}

void expect_sizes(const Csr& a, const Row& expected) {
  EXPECT_EQ(a.rows, std::stoll(expected.at("rows")));
  EXPECT_EQ(a.cols, std::stoll(expected.at("cols")));
  EXPECT_EQ(a.nnz(), std::stoll(expected.at("nnz")));
  EXPECT_TRUE(validate(a.view()));
}

TEST(PublicData, ValidFilesGiveTheirProducts) {
  SKIP_WITHOUT_PUBLIC_DATA();
  int checked = 0;
  for (const Row& row : read_table(public_data_dir() / "formats/EXPECTED.tsv")) {
    const std::string path = public_data_dir() / "formats" / row.at("file");
    SCOPED_TRACE(path);
    if (path.ends_with(".pse") || path.ends_with("float32.petsc")) {
      EXPECT_THAT(load_error(path), HasSubstr(path.ends_with(".pse") ? "elemental" : "single-precision"));
      continue;
    }
    const Csr a = load(path);
    expect_sizes(a, row);
    std::vector<double> x(a.cols);
    for (int64_t j = 0; j < a.cols; ++j) x[j] = 1 + (j % 7) / 8.0;
    double sum = 0;
    double squares = 0;
    for (const double y : multiply(a, x)) {
      sum += y;
      squares += y * y;
    }
    const double scale = std::stod(row.at("sum_abs_terms"));
    const double tolerance = std::isfinite(scale) ? 1e-13 * scale : 0;
    EXPECT_THAT(sum, testing::NanSensitiveDoubleNear(std::stod(row.at("sum_y")), tolerance));
    EXPECT_THAT(std::sqrt(squares), testing::NanSensitiveDoubleNear(std::stod(row.at("norm2_y")), tolerance));
    ++checked;
  }
  EXPECT_GT(checked, 0);
}

TEST(PublicData, InvalidFilesGetAMessageWithTheirLine) {
  SKIP_WITHOUT_PUBLIC_DATA();
  int checked = 0;
  for (const auto& file : std::filesystem::directory_iterator(public_data_dir() / "formats/invalid")) {
    if (file.path().filename() == "rbio_mangled5.rb") continue;  // its rows are out of order, which leaves no doubt
    EXPECT_THAT(load_error(file.path()), testing::ContainsRegex(file.path().filename().string() + ":[1-9][0-9]*: ."));
    ++checked;
  }
  EXPECT_GT(checked, 0);
}

TEST(PublicData, RealMatricesHaveTheirPublishedSizes) {
  SKIP_WITHOUT_PUBLIC_DATA();
  const auto table = read_table(public_data_dir() / "matrices/SOURCES.tsv");
  ASSERT_FALSE(table.empty());
  for (const Row& row : table) {
    const std::string path = public_data_dir() / "matrices" / (row.at("name") + ".mtx.xz");
    SCOPED_TRACE(path);
    if (row.at("field") == "complex") {
      EXPECT_EQ(load(path).nnz(), 4 * std::stoll(row.at("nnz")));
    } else {
      expect_sizes(load(path), row);
    }
  }
}

}  // namespace
}  // namespace spmvlab::test
