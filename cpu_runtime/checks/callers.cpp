#include "checks/callers.h"

#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "checks/hooks.h"
#include "machine/block.h"
#include "machine/scheduler.h"

namespace mco::checks {
namespace {

constexpr size_t kMostFrames = 32, kMostStacks = 1 << 20;  // which only recursion reaches

// Libraries are never unloaded, so these hold for the whole process. Launches take turns, so they need no lock.
std::vector<std::vector<uintptr_t>> stacks(1);  // an address in each call, from the innermost
std::unordered_map<uint64_t, uint32_t> stack_numbers;
std::map<uintptr_t, Place> authors_lines;  // by address; with no file if all that is inlined there is ours
std::set<std::string> file_names;

bool IsOurs(const char* file) {
  return std::strstr(file, "/aicore_kernels/common/") || std::strstr(file, "/cpu_runtime/");
}

struct Code {
  uintptr_t begin, end = 0, bias = 0;
  std::string file = {};
};

Code CodeAround(uintptr_t address) {
  Code found{address};
  const auto search = [](dl_phdr_info* library, size_t, void* result) {
    Code& code = *static_cast<Code*>(result);
    for (int at = 0; at < library->dlpi_phnum; ++at) {
      const auto& header = library->dlpi_phdr[at];
      const uintptr_t begin = library->dlpi_addr + header.p_vaddr;
      if (header.p_type != PT_LOAD || code.begin - begin >= header.p_memsz) continue;
      const std::string program = "/proc/" + std::to_string(getpid()) + "/exe";
      code = {begin, begin + header.p_memsz, library->dlpi_addr, *library->dlpi_name ? library->dlpi_name : program};
      return 1;
    }
    return 0;
  };
  dl_iterate_phdr(search, &found);
  return found;
}

// Empty if the program cannot be started.
std::string OutputOf(std::vector<std::string> command) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return "";
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child;
  const bool has_started = posix_spawnp(&child, words[0], &files, nullptr, words.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&files);
  close(ends[1]);
  std::string output;
  char piece[4096];
  for (ssize_t bytes; (bytes = read(ends[0], piece, sizeof(piece))) != 0;) {
    if (bytes > 0) output.append(piece, bytes);
    if (bytes < 0 && errno != EINTR) break;
  }
  close(ends[0]);
  while (has_started && waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  return output;
}

// With all else that is still unknown in its library, since it is the start of addr2line that takes time.
void LookUpLine(uintptr_t wanted) {
  const Code code = CodeAround(wanted);
  authors_lines[wanted];
  if (code.file.empty()) return;
  std::set<uintptr_t> addresses = {wanted};
  for (const auto& stack : stacks) {
    for (const uintptr_t address : stack) {
      if (code.begin <= address && address < code.end && authors_lines.try_emplace(address).second) {
        addresses.insert(address);
      }
    }
  }
  std::vector<std::string> command = {"addr2line", "--addresses", "--inlines", "-e", code.file};
  for (const uintptr_t address : addresses) {
    char text[24];
    std::snprintf(text, sizeof(text), "%zx", static_cast<size_t>(address - code.bias));
    command.push_back(text);
  }
  // It prints each address, and then "file:line" for each inlined call from the innermost.
  const std::string output = OutputOf(command);
  Place* place = nullptr;
  for (size_t begin = 0, end; (end = output.find('\n', begin)) != std::string::npos; begin = end + 1) {
    const std::string line = output.substr(begin, end - begin);
    const size_t colon = line.rfind(':');
    if (colon == std::string::npos) {
      place = &authors_lines[code.bias + std::strtoull(line.c_str(), nullptr, 16)];
    } else if (const int number = std::atoi(&line[colon + 1]);
               place && !place->file && number > 0 && !IsOurs(line.c_str())) {
      *place = {file_names.insert(line.substr(0, colon)).first->c_str(), number};
    }
  }
}

}  // namespace

// Kernels keep their frame pointers. On x86-64 and aarch64 each points at the caller's, and then the return address.
__attribute__((noinline, no_sanitize_address)) uint32_t NumberCallers() {
  if (!InsideBlock()) return 0;
  const auto top = reinterpret_cast<uintptr_t>(CurrentBlock().stack_top);
  uintptr_t addresses[kMostFrames];
  size_t count = 0;
  uint64_t hash = 0;
  for (auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)); frame < top && count < kMostFrames;) {
    const auto* const words = reinterpret_cast<const uintptr_t*>(frame);
    addresses[count++] = words[1] - 1;  // inside the call, and so on its line
    hash = (hash ^ hash >> 29 ^ words[1]) * 0x9e3779b97f4a7c15;
    if (words[0] <= frame || words[0] % sizeof(uintptr_t) != 0) break;
    frame = words[0];
  }
  if (const auto known = stack_numbers.find(hash); known != stack_numbers.end()) return known->second;
  if (stacks.size() == kMostStacks) return 0;
  stacks.emplace_back(addresses, addresses + count);
  return stack_numbers[hash] = stacks.size() - 1;
}

Location Locate(Place place) {
  if (place.file == nullptr || !IsOurs(place.file)) return {place, {}};
  for (const uintptr_t address : stacks[place.callers]) {
    if (authors_lines.count(address) == 0) LookUpLine(address);
    if (const Place own = authors_lines[address]; own.file) return {own, place};
  }
  return {place, {}};
}

}  // namespace mco::checks
