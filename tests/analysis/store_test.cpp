#include "analysis/results/store.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "analysis/results/record_json.hpp"
#include "kernels/core/error.hpp"
#include "tests/support/files.hpp"

namespace spmvlab {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using testing::ThrowsMessage;

std::filesystem::path fixture() { return test::source_dir() / "tests/analysis/fixtures/schema1.jsonl"; }

Record named(const std::string& matrix) {
  Record record;
  record.status = "ok";
  record.matrix.name = matrix;
  return record;
}

// The fixture stands for users' old results, so it is never edited. A new field is erased from the line written here.
TEST(Store, ASchema1LineOpensWhole) {
  const Record record = read_records(fixture()).at(0);
  const auto again = nlohmann::json::parse(to_json_line(record));
  const auto stored = nlohmann::json::parse(test::read_file(fixture())).flatten();
  for (const auto& [path, value] : stored.items()) {
    if (value.is_null()) continue;
    EXPECT_EQ(again.at(nlohmann::json::json_pointer(path)), value) << path;
  }
  EXPECT_EQ(record.matrix.nnz, 6'400'000'000);
  EXPECT_EQ(record.seconds.low, 1.9e-6);
  EXPECT_EQ(record.roofline.ceilings.at(1).level, "memory");
  EXPECT_THAT(record.placement.at(1).cpus, ElementsAre(4, 5, 6));
  EXPECT_THAT(record.per_rank.at(1).bytes_to, ElementsAre(800, 0));
  EXPECT_EQ(record.balance.straggler, 1);
  EXPECT_EQ(record.power.eigenvalue, -3);
}

TEST(Store, WhatWasNotMeasuredIsNull) {
  Record record = named("a");
  record.gflops = std::numeric_limits<double>::infinity();
  record.seconds.samples = {0.1 + 0.2, NAN};
  const std::string line = to_json_line(record);
  EXPECT_THAT(line, AllOf(HasSubstr(R"("gflops":null)"), HasSubstr(R"("chosen":null)"), HasSubstr(R"("nnz":null)")));
  const Record again = from_json_line(line);
  EXPECT_EQ(again.gflops, std::nullopt);
  EXPECT_THAT(again.seconds.samples, ElementsAre(0.1 + 0.2, testing::IsNan()));
}

TEST(Store, MissingFieldsAreEmptyAndUnknownOnesIgnored) {
  const Record record = from_json_line(R"({"schema":1,"status":"skipped","later":3,"matrix":{"name":"a"}})");
  EXPECT_EQ(record.matrix.name, "a");
  EXPECT_EQ(record.matrix.nnz, std::nullopt);
  EXPECT_EQ(record.origin, "builtin");
}

TEST(Store, AppendsAndKeepsARecordWithABadName) {
  const test::ScratchDir dir;
  append_records(dir.path() / kResultsFile, {named("two\nlines")});
  append_records(dir.path() / kResultsFile, {named("caf\xe9.mtx"), named("μ")});
  const auto records = read_records(dir.path());
  ASSERT_EQ(records.size(), 3);
  EXPECT_EQ(records[0].matrix.name, "two\nlines");
  EXPECT_EQ(records[1].matrix.name, "caf\uFFFD.mtx");
  EXPECT_EQ(records[2].matrix.name, "μ");
}

TEST(Store, ABadLineIsNamedWithItsCause) {
  const test::ScratchDir dir;
  const std::pair<std::string, std::string> cases[] = {
      {R"({"schema":1,"sta)", "the line is not valid JSON"},
      {"[]", "a record must be an object"},
      {"{}", "schema must be"},
      {R"({"schema":1})", "status must be"},
      {R"({"schema":2,"status":{}})", "the record has schema 2"},
      {R"({"schema":1,"status":"ok","seconds":{"low":"1"}})", "seconds.low must be a number"}};
  for (const auto& [line, cause] : cases) {
    const std::string file = dir.write("bad.jsonl", to_json_line(named("a")) + "\n\n" + line + "\n");
    EXPECT_THAT([&] { read_records(file); }, ThrowsMessage<InputError>(HasSubstr("bad.jsonl:3: " + cause)));
  }
  EXPECT_THAT([&] { read_records(dir.path()); }, ThrowsMessage<InputError>(HasSubstr("results.jsonl: No such file")));
}

TEST(Store, ATornLastLineIsLeftOutAndNeverGluedToTheNext) {
  const test::ScratchDir dir;
  const std::string line = to_json_line(named("a"));
  for (const size_t kept : {size_t{1}, line.size() / 2, line.size() - 1, line.size()}) {
    const size_t whole = kept == line.size() ? 2 : 1;
    const std::string file = dir.write("torn.jsonl", line + "\n" + line.substr(0, kept));
    EXPECT_EQ(read_records(file).size(), whole);
    append_records(file, {named("b")});
    EXPECT_EQ(read_records(file).at(whole).matrix.name, "b");
  }
  EXPECT_THROW(read_records(dir.write("other.jsonl", "no record")), InputError);
}

TEST(Store, CsvQuotesMarkupAndDisarmsEveryFormula) {
  const test::ScratchDir dir;
  write_csv(dir.path() / "a.csv", {named("<script>`id`'"), named("+1"), named("-1"), named("@A1"), named("\t=1")});
  EXPECT_THAT(test::read_file(dir.path() / "a.csv"),
              AllOf(HasSubstr(",\"<script>`id`'\","), HasSubstr(",\"'+1\","), HasSubstr(",\"'-1\","),
                    HasSubstr(",\"'@A1\","), HasSubstr(",\"'\t=1\",")));
}

TEST(Store, CsvKeepsTextAsText) {
  const test::ScratchDir dir;
  Record record = named("=SUM(1,\"2\")\n");
  record.chosen = {"a", "b"};
  record.gflops = -1.5;
  write_csv(dir.path() / "a.csv", {record});
  EXPECT_THAT(
      test::read_file(dir.path() / "a.csv"),
      AllOf(StartsWith("schema,status,reason,"), HasSubstr(",seconds.high,gflops,"), Not(HasSubstr("samples")),
            HasSubstr("\n1,\"ok\",,"), HasSubstr(",\"a; b\",,\"'=SUM(1,\"\"2\"\")\n\",0,0,"), HasSubstr(",,,-1.5,")));
  EXPECT_EQ(scalar_fields({}).size(), scalar_fields(read_records(fixture()).at(0)).size());
}

}  // namespace
}  // namespace spmvlab
