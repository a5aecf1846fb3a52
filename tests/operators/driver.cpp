// Runs compiled operators without Python, so that they can run under an emulator or a sanitizer.
//
//   driver LIBRARY CALL...
//
// A call is a file of pieces, each an int64 size and that many bytes: the request, and then each tensor. The driver
// runs it from two threads at once, and writes the file again with the results of one of them.
#include <dlfcn.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <thread>
#include <vector>

using Pieces = std::vector<std::vector<char>>;

static void Run(void* library, Pieces& pieces) {
  const auto find = reinterpret_cast<void* (*)()>(dlsym(library, "mco_operator"));
  const auto run = reinterpret_cast<int (*)(void*, void*, void**)>(dlsym(library, "mco_run"));
  std::vector<void*> tensors;
  for (size_t at = 1; at < pieces.size(); ++at) tensors.push_back(pieces[at].data());
  if (run(find(), pieces[0].data(), tensors.data()) == 0) return;
  std::puts(reinterpret_cast<const char* (*)()>(dlsym(library, "mco_last_error"))());
  std::exit(1);
}

int main(int count, char** words) {
  void* const library = dlopen(words[1], RTLD_NOW);
  if (library == nullptr) return std::puts(dlerror()), 1;
  for (int at = 2; at < count; ++at) {
    Pieces pieces;
    std::ifstream input(words[at], std::ios::binary);
    for (int64_t size; input.read(reinterpret_cast<char*>(&size), sizeof(size));) {
      input.read(pieces.emplace_back(size).data(), size);
    }
    Pieces others = pieces;
    std::thread other(Run, library, std::ref(others));
    Run(library, pieces);
    other.join();
    std::ofstream output(words[at], std::ios::binary);
    for (const std::vector<char>& piece : at % 2 ? pieces : others) output.write(piece.data(), piece.size());
  }
}
