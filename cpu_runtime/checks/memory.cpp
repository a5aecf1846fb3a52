#include "checks/memory.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/multiples.h"
#include "base/pages.h"

namespace mco::checks {
namespace {

// A raw pointer that strays this far still faults, and touches nothing else.
constexpr size_t kGapBytes = 16 << 20;
constexpr size_t kPageBytes = 64 << 10, kDeviceAlignment = 512, kLocalAlignment = 1024;
// Large buffers take and give back their pages in these steps.
constexpr size_t kChunkBytes = 1 << 20, kLeastChunks = 8;

void Require(bool succeeded) {
  if (!succeeded) throw Error(Fault::kMemory, "the checked backend cannot allocate its copies of the tensors");
}

// Poisons whole chunks with private views of one file, which take no memory until written. False if there is no file.
bool MapPoison(uint8_t* pages, size_t bytes) {
  const int file = syscall(SYS_memfd_create, "poison", 0);
  if (file < 0) return false;
  const std::vector<uint8_t> poison(kChunkBytes, kPoison);
  const bool is_written = write(file, poison.data(), kChunkBytes) == static_cast<ssize_t>(kChunkBytes);
  bool is_mapped = true;
  for (size_t at = 0; is_written && is_mapped && at < bytes; at += kChunkBytes) {
    is_mapped = mmap(pages + at, kChunkBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, file, 0) != MAP_FAILED;
  }
  close(file);
  Require(is_mapped);
  return is_written;
}

// Of all pages that hold any of these bytes.
void Protect(const uint8_t* data, size_t bytes, int protection) {
  const size_t offset = reinterpret_cast<uintptr_t>(data) % sysconf(_SC_PAGESIZE);
  Require(mprotect(const_cast<uint8_t*>(data - offset), offset + bytes, protection) == 0);
}

}  // namespace

ptrdiff_t shadow_distance = 0;

bool IsGarbage(const void* address, size_t bytes) {
  const uint8_t* const shadow = Shadow(static_cast<const uint8_t*>(address));
  return bytes > 0 && (shadow[0] != 0 || (bytes > 1 && std::memcmp(shadow, shadow + 1, bytes - 1) != 0));
}

void MarkGarbage(const void* address, size_t bytes, bool is_garbage) {
  std::memset(Shadow(address), is_garbage ? 0xff : 0, bytes);
}

Memory::Memory(const std::vector<size_t>& sizes, size_t padding_bytes) : padding_bytes_(padding_bytes) {
  for (const size_t bytes : sizes) half_bytes_ += RoundUp(bytes + 2 * kDeviceAlignment, kPageBytes) + 2 * kGapBytes;
  void* const mapping = mmap(nullptr, 2 * half_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  Require(mapping != MAP_FAILED);
  base_ = static_cast<uint8_t*>(mapping);
  shadow_distance = half_bytes_;
}

Memory::~Memory() { munmap(base_, 2 * half_bytes_); }

Buffer& Memory::Add(std::string name, Role role, size_t bytes, const void* content) {
  // Vector loops may touch a little past their operand in local memory. A tensor ends close to a gap.
  const size_t room =
      role == Role::kLocal ? bytes + kLocalAlignment : RoundUp(bytes + padding_bytes_, kDeviceAlignment);
  const size_t mapped = RoundUp(room + (room == 0), kPageBytes);  // emulators refuse an empty range
  uint8_t* const pages = base_ + used_bytes_ + kGapBytes;
  uint8_t* const data = pages + mapped - room;
  used_bytes_ += mapped + 2 * kGapBytes;
  for (uint8_t* half : {pages, Shadow(pages)}) Require(mprotect(half, mapped, PROT_READ | PROT_WRITE) == 0);
  if (role != Role::kLocal) {
    const size_t known = content ? bytes : 0;
    if (known > 0) std::memcpy(data, content, known);
    // The buffer ends with a page, so the chunks are counted from there.
    uint8_t* const end = data + room;
    const size_t chunks = (room - known) / kChunkBytes, chunked = chunks * kChunkBytes;
    const bool is_lazy = chunks >= kLeastChunks && MapPoison(end - chunked, chunked);
    std::memset(data + known, kPoison, room - known - (is_lazy ? chunked : 0));
    MarkGarbage(data + known, room - known, true);
    for (size_t at = 1; is_lazy && at <= chunks; ++at) chunks_with_garbage_.push_back(end - at * kChunkBytes);
  }
  if (role == Role::kInput) Require(mprotect(pages, mapped, PROT_READ) == 0);
  return buffers_.emplace_back(Buffer{std::move(name), role, data, bytes});
}

void Memory::ReleaseCleanShadows() {
  const auto release = [](uint8_t* chunk) {
    // Most are still garbage at one end, which is quicker to see.
    if (IsGarbage(chunk + kChunkBytes - 1, 1) || IsGarbage(chunk, kChunkBytes)) return false;
    madvise(Shadow(chunk), kChunkBytes, MADV_DONTNEED);
    return true;
  };
  auto& chunks = chunks_with_garbage_;
  chunks.erase(std::remove_if(chunks.begin(), chunks.end(), release), chunks.end());
}

void AddSlack(Buffer& buffer) {
  if (std::exchange(buffer.has_slack, true)) return;
  uint8_t* const first = buffer.data - kSlackBytes;
  const size_t bytes = buffer.bytes + 2 * kSlackBytes;
  for (const uint8_t* half : {first, Shadow(first)}) Protect(half, bytes, PROT_READ | PROT_WRITE);
  for (uint8_t* side : {first, buffer.data + buffer.bytes}) {
    std::memset(side, kPoison, kSlackBytes);
    MarkGarbage(side, kSlackBytes, true);
  }
  if (buffer.role == Role::kInput) Protect(first, bytes, PROT_READ);
}

void AllowWrites(Buffer& input) {
  input.role = Role::kScratch;
  input.is_written_input = true;
  const size_t slack = input.has_slack ? kSlackBytes : 0;
  if (input.bytes + slack > 0) Protect(input.data - slack, input.bytes + 2 * slack, PROT_READ | PROT_WRITE);
}

void MoveOut(const Buffer& buffer, void* target) {
  const size_t page_bytes = sysconf(_SC_PAGESIZE);
  for (size_t at = 0; at < buffer.bytes;) {
    uint8_t* const source = buffer.data + at;
    const size_t offset = reinterpret_cast<uintptr_t>(source) % page_bytes;
    const size_t bytes = std::min(kChunkBytes - offset, buffer.bytes - at);
    std::memcpy(static_cast<uint8_t*>(target) + at, source, bytes);
    at += bytes;
    if (at < buffer.bytes) madvise(source - offset, kChunkBytes, MADV_DONTNEED);
  }
}

Buffer* Memory::Find(const void* address) {
  const auto* const byte = static_cast<const uint8_t*>(address);
  if (byte < base_ || byte >= base_ + half_bytes_) return nullptr;
  for (Buffer& buffer : buffers_) {
    if (byte < buffer.data + buffer.bytes + kGapBytes) return &buffer;
  }
  return &buffers_.back();
}

}  // namespace mco::checks
