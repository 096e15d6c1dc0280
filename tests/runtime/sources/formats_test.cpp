#include <archive.h>
#include <archive_entry.h>

#include <bit>
#include <cmath>
#include <complex>
#include <random>

#include "runtime/sources/files/float_pairs.hpp"
#include "runtime/sources/writing.hpp"
#include "tests/runtime/sources/helpers.hpp"

namespace spmvlab::test {
namespace {

using Members = std::vector<std::pair<std::string, std::string>>;

std::string packed(const char* ending, const Members& members) {
  std::string bytes(1 << 16, '\0');
  size_t used = 0;
  archive* writer = archive_write_new();
  archive_write_set_format_filter_by_ext(writer, ending);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const auto& [name, content] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, std::ssize(content));
    archive_write_header(writer, entry);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}

std::string npy(const std::string& type, const std::string& shape, const std::string& items) {
  const std::string header = "{'descr': '" + type + "', 'fortran_order': False, 'shape': (" + shape + "), }\n";
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + items;
}

std::string npy(const std::vector<char>& items) {
  return npy("|i1", std::to_string(items.size()) + ",", {items.begin(), items.end()});
}

std::string npz(const std::string& format, Members members) {
  members.insert(members.end(), {{"format.npy", npy("|S3", "", format)}, {"shape.npy", npy({2, 2})}});
  members.emplace_back("data.npy", npy({5, -3}));
  return packed("a.zip", members);
}

std::string boeing(const std::string& format, const std::string& data) {
  return "title\n 3 1 1 1 0\nRSA 2 2 2 0\n(3I1) (2I1) " + format + "\n" + data;
}

class Formats : public testing::Test {
 protected:
  std::string save(const std::string& content) const { return dir.write("é a", content); }
  std::vector<double> sums(const std::string& content) const { return row_sums(load(save(content))); }
  std::string error(const std::string& content) const { return load_error(save(content)); }

  ScratchDir dir;
};

TEST_F(Formats, BoeingIsReadByWidthAndAsPeopleSaveIt) {
  for (const std::string& file : {
           boeing("(5E15.8)", "133\n12\n 4.50000000E+00-2.00000000E+00\n"),
           boeing("(3(1P,E24.16))", "133\n12\n  4.5000000000000000E+00 -2.0000000000000000E+00"),
           boeing("(2E5.1)", "133\n12\n45E-1   -2\n"),
           boeing("(1p2f5.1)", "133\n12\n 45.0-20.0\n"),
           "\xEF\xBB\xBF" + boeing("(2D9.1)", "1\t3\t3\r\n\r\n1 2\r\n0.45d+01\t-.2+001\r\n"),
       })
    EXPECT_THAT(sums(file), ElementsAre(2.5, -2)) << file;
}

TEST_F(Formats, BoeingLinesAfterTheFirstStartAtTheFormatsLastGroup) {
  const std::string header = "title\n 4 1 1 2 0\nRUA 2 2 4 0\n(3I1) (4I1) ";
  EXPECT_THAT(sums(header + "(1X,2(F4.1))\n135\n1212\n 11.012.0\n13.014.0\n"), ElementsAre(24, 26));
  EXPECT_THAT(sums(header + "(1X,2F4.1)\n135\n1212\n 11.012.0\n 13.014.0\n"), ElementsAre(24, 26));
}

TEST_F(Formats, BoeingFaultsAreNamed) {
  EXPECT_THAT(error(boeing("(2F5.1)", "133\n12\n    0  -20\n")), HasSubstr(":7: the value '-20' has no decimal point"));
  EXPECT_THAT(error(boeing("(2F5.1)", "133\n12\n  4,5  2,0\n")), HasSubstr(":7: the value '4,5' has a decimal comma"));
  EXPECT_THAT(error(boeing("(2F5.1)", "022\n01\n  4.5  2.0\n")), HasSubstr("0-based"));
  EXPECT_THAT(error("t\n1 1 1 1\nrua 9 9 2300000000\n"), HasSubstr(":3: declares 2300000000 entries"));
  EXPECT_THAT(error("t\n1 1 1 1\nrse 9 9 2\n"), HasSubstr("elemental"));
}

TEST_F(Formats, NpzHoldsRowsColumnsOrCoordinates) {
  const Members compressed{{"indptr.npy", npy({0, 2, 2})}, {"indices.npy", npy({0, 1})}};
  EXPECT_THAT(sums(npz("csr", compressed)), ElementsAre(2, 0));
  EXPECT_THAT(sums(npz("csc", compressed)), ElementsAre(5, -3));
  EXPECT_THAT(sums(npz("coo", {{"row.npy", npy({1, 0})}, {"col.npy", npy({1, 1})}})), ElementsAre(-3, 5));
  EXPECT_THAT(sums(npz("coo", {{"coords.npy", npy({1, 0, 1, 1})}})), ElementsAre(-3, 5));
  EXPECT_THAT(error(npz("bsr", compressed)), HasSubstr("'bsr' is not supported"));
  EXPECT_THAT(error(npz("coo", {{"row.npy", npy("<i8", "2300000000,", "")}})), HasSubstr("cannot hold"));
}

TEST_F(Formats, LaterNpyVersionsGiveTheHeadersLengthInFourBytes) {
  for (const char version : {2, 3}) {
    std::string rows = npy({1, 0}).insert(10, 2, '\0');
    rows[6] = version;
    EXPECT_THAT(sums(npz("coo", {{"row.npy", rows}, {"col.npy", npy({1, 1})}})), ElementsAre(-3, 5));
  }
}

TEST_F(Formats, AnArchiveGivesItsMainMatrix) {
  const std::string vector = "%%MatrixMarket matrix array real general\n1 1\n";
  EXPECT_THAT(sums(packed("a.tar.gz", {{"m/m_b.mtx", vector + "1"}, {"m/m.mtx", vector + "2"}})), ElementsAre(2));
  EXPECT_THAT(error(packed("a.tar", {{"a.mtx", vector}, {"b.mtx", vector}})), HasSubstr("holds 2 .mtx"));
}

TEST_F(Formats, WrittenFilesReadBackExactly) {
  const Csr a = load("banded:n=5000");
  for (const char* name : {"a.mtx", "a.mtx.gz", "a.petsc"}) {
    MatrixWriter(dir.path() / name).write(a.view(), "note");
    EXPECT_TRUE(same_bits(load(dir.path() / name), a)) << name;
    expect_ranges_match_whole(*open_source(dir.path() / name));
  }
  const std::string petsc = read_file(dir.path() / "a.petsc");
  EXPECT_THAT(error(petsc.substr(0, 100)), HasSubstr("can hold only 100 bytes"));
  EXPECT_THAT(error(petsc.substr(0, petsc.size() - 4 * a.nnz())), HasSubstr("single-precision"));
  EXPECT_THAT(error(petsc + std::string(8 * a.nnz(), '\0')), HasSubstr("complex"));
}

uint64_t bits_of(std::complex<float> value) {
  return uint64_t{std::bit_cast<uint32_t>(value.real())} << 32 | std::bit_cast<uint32_t>(value.imag());
}

TEST_F(Formats, SinglePrecisionComplexPetscIsNamed) {
  Csr a = load("stencil7:n=2");
  for (double& value : a.val) value = std::bit_cast<double>(bits_of({1.5F, -3}));
  MatrixWriter(dir.path() / "a.petsc").write(a.view(), "");
  EXPECT_THAT(load_error(dir.path() / "a.petsc"), HasSubstr("single-precision complex"));
}

TEST(FloatPairs, AreFoundWithAndWithoutImaginaryParts) {
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  const auto found = [](const auto& draw) {
    std::vector<uint64_t> values(40);
    for (int k = 0; k < 40; ++k) values[k] = bits_of(draw(k));
    return may_be_float_pairs(values);
  };
  using Pair = std::complex<float>;
  for (const float scale : {1e-12F, 1.0F, 1e12F}) {
    EXPECT_TRUE(found([&](int) { return scale * Pair(normal(random), normal(random)); }));
    EXPECT_TRUE(found([&](int) { return scale * Pair(normal(random), 1e-6F * normal(random)); }));
    EXPECT_TRUE(found([&](int) { return scale * Pair(normal(random), 0); }));
  }
  EXPECT_TRUE(found([&](int) { return Pair(0, normal(random)); }));
  EXPECT_TRUE(found([](int k) { return k % 5 == 0 ? Pair(4, 0) : Pair(-1, 0); }));
  EXPECT_TRUE(found([](int k) { return k % 5 == 0 ? Pair(4, 0.1F) : Pair(-1, 0); }));
}

TEST(FloatPairs, AreNotFoundAmongDoubles) {
  std::mt19937_64 random(1);
  const auto uniform = [&] { return std::ldexp(random() >> 11, -53); };
  const std::vector<std::function<double(double, int)>> kinds = {
      [&](double, int) { return uniform() - 0.5; },
      [&](double, int) { return std::ldexp(uniform(), static_cast<int>(random() % 2090) - 1070); },
      [&](double, int) { return static_cast<float>(uniform()); },
      [&](double c, int) { return std::floor(std::exp2(40 * c) * uniform()); },
      [&](double c, int) { return std::floor(std::exp2(24 * c) * uniform()) / 64; },
      [&](double, int) { return std::round(1e4 * uniform()) / 100; },
      [&](double c, int) { return c + 1e-9 * uniform(); },
      [](double c, int k) { return std::ldexp(c, k % 50); },
      [](double c, int k) { return std::floor(1e9 * c) + k; },
      [](double, int k) { return k + 0.3; },
      [](double, int k) { return k % 5 == 0 ? 4 + 1e-6 : -1; },
      [](double, int k) { return k % 5 == 0 ? 4096 : -1024; },
      [](double, int k) { return k % 2 == 0 ? 1e-300 : 1e300; }};
  for (size_t kind = 0; kind < kinds.size(); ++kind) {
    for (int trial = 0; trial < 300; ++trial) {
      const double constant = uniform();
      std::vector<uint64_t> values(size_t{1} << trial % 10);
      for (int k = 0; uint64_t& bits : values) bits = std::bit_cast<uint64_t>(kinds[kind](constant, k++));
      ASSERT_FALSE(may_be_float_pairs(values)) << "kind " << kind << ", trial " << trial;
    }
  }
}

TEST_F(Formats, ComplexEntriesBecomeBlocks) {
  const auto values = [&](const std::string& symmetry) {
    const auto source = open_source(save("%%MatrixMarket matrix coordinate complex " + symmetry + "\n2 2 1\n2 1 3 4"));
    expect_ranges_match_whole(*source);
    return listed(source->read_all().val);
  };
  EXPECT_THAT(values("symmetric"), ElementsAre(3, -4, 4, 3, 3, -4, 4, 3));
  EXPECT_THAT(values("hermitian"), ElementsAre(3, 4, -4, 3, 3, -4, 4, 3));
  EXPECT_THAT(values("skew-symmetric"), ElementsAre(-3, 4, -4, -3, 3, -4, 4, 3));
}

}  // namespace
}  // namespace spmvlab::test
