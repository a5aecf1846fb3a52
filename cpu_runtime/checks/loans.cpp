#include <algorithm>
#include <utility>

#include "checks/device.h"

namespace mco::checks {
namespace {

// In the order of Lent.
constexpr struct {
  const char *tile, *taken_back_by;
} kLoanNames[] = {
    {"the tile from TileReader::Read", "the next Read, or Close,"},
    {"the tile from TileWriter::Start", "Finish"},
    {"the scratch of a step", "the step's end"},
};

}  // namespace

void ReportWriteToTile(Place place, const std::string& deed) {
  ReportAndGoOn(place, Kind::kWriteToInput, "Compute into a Scratch, or into a tile from TileWriter::Start",
                "%s the tile from TileReader::Read, which is read-only, and on cpu is the tensor itself", deed.c_str());
}

Origin Loans::Begin(Place place, Lent purpose, const Operand& tile, size_t bytes, const void* global,
                    size_t global_bytes) {
  const Buffer& whole = *tile.origin.buffer;
  Loan& loan = loans_[tile.address];
  loan.tile.name = kLoanNames[static_cast<int>(purpose)].tile;
  loan.tile.data = static_cast<uint8_t*>(const_cast<void*>(tile.address));
  loan.tile.bytes = std::min<size_t>(bytes, whole.data + whole.bytes - loan.tile.data);
  loan.tile.space = whole.space;
  loan.is_open = true;
  loan.purpose = purpose;
  loan.since = place;
  loan.core = CurrentBlock().number;
  loan.global_begin = reinterpret_cast<uintptr_t>(global);
  loan.global_end = loan.global_begin + global_bytes;
  if (purpose != Lent::kToRead) MarkGarbage(loan.tile.data, loan.tile.bytes, true);
  return {&loan.tile, loan.tile.lease, purpose == Lent::kToRead};
}

void Loans::End(Place place, const void* tile) {
  Loan& loan = loans_[tile];
  if (!std::exchange(loan.is_open, false)) return;
  const std::vector<uint8_t> before = std::exchange(loan.before_exposure, {});
  if (!std::equal(before.begin(), before.end(), loan.tile.data)) {
    ReportWriteToTile(loan.last_exposed, "operator() or a raw pointer, at or before this line, writes");
  }
  if (loan.purpose == Lent::kToFill && CurrentBlock().atomic != Atomic::kNone) {
    ReportAndGoOn(place, Kind::kUnsupported, "Copy with CopyOut from a buffer of your own",
                  "TileWriter cannot write atomically, since on cpu its tile is the tensor itself");
  }
  ++loan.tile.lease;
  loan.tile.ended_by = kLoanNames[static_cast<int>(loan.purpose)].taken_back_by;
  loan.tile.ended = place;
}

void Loans::EndAll(uint32_t number, Place place) {
  for (const auto& [tile, loan] : loans_) {
    if (!loan.is_open || loan.core != number) continue;
    if (loan.purpose == Lent::kToFill) {
      ReportAndGoOn(loan.since, Kind::kUnwritten, "Pair each Start with a Finish",
                    "a tile from TileWriter::Start is never copied out, though on cpu it is the tensor itself");
    }
    End(place, tile);
  }
}

void Loans::Expose(Place place, const Buffer& tile) {
  Loan& loan = loans_[tile.data];
  if (!loan.is_open) return;
  loan.last_exposed = place;
  std::vector<uint8_t>& before = loan.before_exposure;
  if (before.size() < tile.bytes) before.insert(before.end(), tile.data + before.size(), tile.data + tile.bytes);
}

void Loans::RequireNotLent(const Access& access, const Buffer& buffer, uintptr_t begin, uintptr_t end) const {
  for (const auto& [tile, loan] : loans_) {
    const uintptr_t from = std::max(begin, loan.global_begin), to = std::min(end, loan.global_end);
    const bool is_read = loan.purpose == Lent::kToRead;
    if (!loan.is_open || from >= to || (is_read && !access.writes)) continue;
    ReportAndGoOn(access.place, Kind::kOverlap, is_read ? "Close the reader first" : "Call Finish first",
                  "%s %s %s, which on cpu are %s", access.name, access.writes ? "writes" : "reads",
                  CurrentCore().Describe(buffer, from, to).c_str(), loan.tile.name.c_str());
  }
}

Origin Lend(Place place, Lent purpose, const Operand& tile, size_t bytes, const void* global, size_t global_bytes) {
  if (bytes == 0 && purpose == Lent::kToRead) return tile.origin;  // a reader holds no tile for this
  CurrentCore().RequireInside({"a loan", place}, tile, 0);
  return CurrentCore().device.loans.Begin(place, purpose, tile, bytes, global, global_bytes);
}

void TakeBack(Place place, const void* tile) { CurrentCore().device.loans.End(place, tile); }

}  // namespace mco::checks
