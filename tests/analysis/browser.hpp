// Headless Chromium, driven through its DevTools protocol on a pair of pipes.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "runtime/process/files.hpp"
#include "runtime/process/process.hpp"
#include "tests/support/files.hpp"

namespace spmvlab::test {

/// Every member throws std::runtime_error if the browser refuses or does not answer.
class Browser {
 public:
  /// Empty if none is on the PATH.
  static std::string program();

  Browser();
  ~Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  /// Returns once the page has loaded.
  void open(const std::filesystem::path& file, bool with_scripts = true);
  nlohmann::json evaluate(const std::string& expression);
  /// With the mouse, on the element that the expression gives.
  void click(const std::string& element);
  void press(const std::string& key, int code, const std::string& text = "");

  /// Since the page was opened: uncaught exceptions and errors on the console, and all that it asked for but itself.
  std::vector<std::string> errors, requests;

 private:
  nlohmann::json call(const std::string& method, const nlohmann::json& parameters = nlohmann::json::object());
  nlohmann::json receive();

  ScratchDir dir_;
  Descriptor commands_, answers_;
  std::optional<Process> process_;
  std::string session_, page_, unread_;
  int calls_ = 0;
  bool loaded_ = false;
};

}  // namespace spmvlab::test
