#include "tests/analysis/browser.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <sstream>

namespace spmvlab::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr int kPatienceMilliseconds = 120'000;

fs::path new_pipe(const fs::path& path) {
  if (mkfifo(path.c_str(), 0600) != 0) throw std::runtime_error("cannot make " + path.string());
  return path;
}

}  // namespace

std::string Browser::program() {
  const char* path = std::getenv("PATH");
  for (const char* name : {"chromium", "chromium-browser"}) {
    std::istringstream folders(path != nullptr ? path : "");
    for (std::string folder; std::getline(folders, folder, ':');) {
      if (const fs::path file = fs::path(folder) / name; access(file.c_str(), X_OK) == 0) return fs::absolute(file);
    }
  }
  return "";
}

Browser::Browser()
    : commands_(new_pipe(dir_.path() / "commands"), O_RDWR), answers_(new_pipe(dir_.path() / "answers"), O_RDWR) {
  // Chromium takes the pipes as descriptors 3 and 4. No host name resolves, but a page's request for one still shows.
  std::vector<std::string> argv = {"sh", "-c", R"(exec "$@" 3<commands 4>answers)", "sh", program()};
  argv.insert(argv.end(), {"--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-background-networking",
                           "--disable-component-update", "--disable-sync", "--no-first-run",
                           "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1200,900",
                           "--user-data-dir=" + (dir_.path() / "profile").string(), "about:blank"});
  if (geteuid() == 0) argv.emplace_back("--no-sandbox");
  const fs::path log = dir_.path() / "log";
  process_.emplace(argv, ProcessOptions{.stdout_file = log, .stderr_file = log, .directory = dir_.path()});
  const json target = call("Target.createTarget", {{"url", "about:blank"}}).at("targetId");
  session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}}).at("sessionId");
  for (const std::string domain : {"Page", "Runtime", "Network", "Log"}) call(domain + ".enable");
}

Browser::~Browser() {
  // Asked to close, it takes its helper processes along before the profile is removed.
  constexpr char kClose[] = R"({"id":0,"method":"Browser.close"})";
  if (write(commands_.number(), kClose, sizeof kClose) > 0) process_->wait(10);
}

json Browser::receive() {
  for (int waited = 0; !unread_.contains('\0');) {
    constexpr int kStep = 100;
    std::array<char, 65536> buffer{};
    if (pollfd answers{answers_.number(), POLLIN, 0}; poll(&answers, 1, kStep) > 0) {
      unread_.append(buffer.data(), std::max<ssize_t>(0, read(answers.fd, buffer.data(), buffer.size())));
      continue;
    }
    waited += kStep;
    if (process_->wait(0) || waited > kPatienceMilliseconds)
      throw std::runtime_error("Chromium does not answer: " + read_file(dir_.path() / "log"));
  }
  const size_t end = unread_.find('\0');
  json message = json::parse(unread_.substr(0, end));
  unread_.erase(0, end + 1);

  const std::string event = message.value("method", "");
  json& details = message["params"];
  if (event == "Page.loadEventFired") loaded_ = true;
  if (event == "Runtime.exceptionThrown" || (event == "Runtime.consoleAPICalled" && details["type"] == "error") ||
      (event == "Log.entryAdded" && details["entry"]["level"] == "error")) {
    errors.push_back(details.dump());
  }
  if (event == "Network.requestWillBeSent" || event == "Network.webSocketCreated") {
    const std::string url = details.contains("url") ? details["url"] : details["request"]["url"];
    if (url != page_ && !url.starts_with("data:")) requests.push_back(url);
  }
  return message;
}

json Browser::call(const std::string& method, const json& parameters) {
  json command = {{"id", ++calls_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) command["sessionId"] = session_;
  const std::string text = command.dump() + '\0';
  if (write(commands_.number(), text.data(), text.size()) != std::ssize(text))
    throw std::runtime_error("cannot send " + method);
  json answer = receive();
  while (answer.value("id", 0) != calls_) answer = receive();
  if (answer.contains("error") || answer["result"].contains("exceptionDetails"))
    throw std::runtime_error(command.dump() + " gave " + answer.dump());
  return answer["result"];
}

void Browser::open(const fs::path& file, bool with_scripts) {
  call("Emulation.setScriptExecutionDisabled", {{"value", !with_scripts}});
  page_ = "file://" + file.string();
  errors.clear();
  requests.clear();
  call("Page.navigate", {{"url", page_}});
  // The blank page that a tab starts with may report its own load late.
  while (!loaded_ || evaluate("location.protocol + document.readyState") != "file:complete") {
    if (!loaded_) receive();
  }
  loaded_ = false;
}

json Browser::evaluate(const std::string& expression) {
  return call("Runtime.evaluate", {{"expression", expression}, {"returnByValue", true}})["result"]["value"];
}

void Browser::click(const std::string& element) {
  evaluate(element + ".scrollIntoView({block: 'center'})");
  const json box = evaluate(element + ".getBoundingClientRect().toJSON()");
  for (const char* type : {"mousePressed", "mouseReleased"}) {
    call("Input.dispatchMouseEvent", {{"type", type},
                                      {"x", box.at("x").get<double>() + 3},
                                      {"y", box.at("y").get<double>() + 5},
                                      {"button", "left"},
                                      {"clickCount", 1}});
  }
}

void Browser::press(const std::string& key, int code, const std::string& text) {
  for (const char* type : {"keyDown", "keyUp"})
    call("Input.dispatchKeyEvent", {{"type", type}, {"key", key}, {"windowsVirtualKeyCode", code}, {"text", text}});
}

}  // namespace spmvlab::test
