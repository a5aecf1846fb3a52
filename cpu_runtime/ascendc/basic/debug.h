// Printing and assertions. They work on both backends, and print to standard output.
#pragma once

#include <stdio.h>

#include <cstring>

#include "ascendc/basic/tensor.h"

namespace mco {

template <typename T>
auto Printable(T value) {
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_pointer_v<T>) {
    return value;
  } else {
    return static_cast<double>(static_cast<float>(value));
  }
}

// The device's printf knows each argument's type, so its %d also takes 64 bits, and its %f a half.
class Formatter {
 public:
  template <typename... Arguments>
  Formatter(const char* format, Arguments... arguments) : format_(format) {
    (Add(Printable(arguments)), ...);
    while (CopyUpToConversion()) Append("%%%c", *format_++);
  }

  const char* text() const { return text_; }

 private:
  template <typename T>
  void Add(T value) {
    if (!CopyUpToConversion()) return;
    char format[32] = "%";
    size_t length = 1;
    for (; *format_ != '\0' && std::strchr("0123456789.+-# hlzjt", *format_) != nullptr; ++format_) {
      if (std::strchr("hlzjt", *format_) == nullptr && length < 24) format[length++] = *format_;
    }
    const char conversion = *format_ != '\0' ? *format_++ : 'd';
    if constexpr (std::is_pointer_v<T>) {
      format[length] = conversion == 's' && std::is_convertible_v<T, const char*> ? 's' : 'p';
      Append(format, value);
    } else if (std::strchr("fFeEgGaA", conversion) != nullptr || std::is_floating_point_v<T>) {
      format[length] = std::strchr("FeEgGaA", conversion) != nullptr ? conversion : 'f';
      Append(format, static_cast<double>(value));
    } else if (conversion == 'c') {
      Append("%c", static_cast<int>(value));
    } else {
      const char ending[] = {'l', 'l', std::strchr("uxXo", conversion) != nullptr ? conversion : 'd', '\0'};
      Append(std::strcat(format, ending), static_cast<long long>(value));
    }
  }

  // Stops after a %, and says whether a conversion follows.
  bool CopyUpToConversion() {
    while (*format_ != '\0') {
      const char next = *format_++;
      if (next == '%' && *format_ != '%') return *format_ != '\0';
      format_ += next == '%';
      Append("%c", next);
    }
    return false;
  }

  template <typename T>
  void Append(const char* format, T value) {
    const int added = snprintf(text_ + length_, sizeof(text_) - length_, format, value);
    length_ = min<size_t>(length_ + max(added, 0), sizeof(text_) - 1);
  }

  const char* format_;
  char text_[2048] = "";
  size_t length_ = 0;
};

template <typename... Arguments>
[[noreturn]] void FailAssertion(Place place, const char* condition, const char* format = "", Arguments... arguments) {
  if (*format != '\0' && std::strcmp(condition, "false") == 0) {
    Report(place, Kind::kAssertion, "", "%s", Formatter(format, arguments...).text());
  }
  Report(place, Kind::kAssertion, "", "%s is false%s%s", condition, *format != '\0' ? ": " : "",
         Formatter(format, arguments...).text());
}

}  // namespace mco

namespace AscendC {

template <typename... Arguments>
void printf(const char* format, Arguments... arguments) {
  fputs(mco::Formatter(format, arguments...).text(), stdout);
  fflush(stdout);
}

template <typename... Arguments>
void PRINTF(const char* format, Arguments... arguments) {
  AscendC::printf(format, arguments...);
}

// `label` tells dumps apart. The checked backend prints ? for an element that holds garbage.
template <typename T, typename Size>
void DumpTensor(const mco::View<T, Size>& tensor, uint32_t label, uint32_t count, MCO_SITE) {
  MCO_CHECK(Peek(site, {"the tensor", tensor.Data(), tensor.origin()}, count * sizeof(T)));
  flockfile(stdout);
  fprintf(stdout, "DumpTensor %u, block %d, %u of %s: [", label, static_cast<int>(GetBlockIdx()), count,
          mco::kTypeName<T>);
  for (uint32_t at = 0; at < count; ++at) {
    bool is_garbage = false;
#ifdef MCO_CHECKED
    is_garbage = mco::checks::IsGarbage(tensor.Data() + at, sizeof(T));
#endif
    const mco::Formatter element(mco::kIsFloating<T> ? "%g" : std::is_signed_v<T> ? "%d" : "%u", tensor.Data()[at]);
    fprintf(stdout, "%s%s", at == 0 ? "" : ", ", is_garbage ? "?" : element.text());
  }
  fputs("]\n", stdout);
  fflush(stdout);
  funlockfile(stdout);
}

template <typename T, typename Size>
void DumpTensor(const mco::View<T, Size>& tensor, uint32_t label, uint32_t count, const ShapeInfo&, MCO_SITE) {
  DumpTensor(tensor, label, count, site);
}

template <typename T>
void LocalTensor<T>::Print(uint32_t count, mco::Site site) const {
  DumpTensor(*this, 0, min(count, this->GetSize()), site);
}

template <typename Tensor>
void DumpAccChkPoint(const Tensor& tensor, uint32_t label, uint32_t offset, uint32_t count, MCO_SITE) {
  DumpTensor(tensor[offset], label, count, site);
}

// This machine's time, in the device's ticks of 20 ns.
inline int64_t GetSystemCycle() { return mco::Nanoseconds() / 20; }

template <typename Label>
void PrintTimeStamp(Label label) {
  AscendC::printf("TimeStamp %u, block %d: %d\n", label, GetBlockIdx(), GetSystemCycle());
}

// They bracket what the vendor's profiler records.
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}

inline void Trap(MCO_SITE) { mco::Report(site, mco::Kind::kAssertion, "", "the kernel called Trap"); }

}  // namespace AscendC

#define ascendc_assert(condition, ...) \
  ((condition) ? static_cast<void>(0) : mco::FailAssertion({__FILE__, __LINE__}, #condition, ##__VA_ARGS__))
// These are empty on the device. -D can make them so for a kernel that passes them what does not compile.
#ifndef ASSERT
#define ASSERT(condition) ascendc_assert(condition)
#endif
#ifndef ASCENDC_ASSERT
// Its second argument is code that would log the failure.
#define ASCENDC_ASSERT(condition, ...) ascendc_assert(condition)
#endif
#define ASCENDC_DEBUG_ASSERT(...)
#define KERNEL_LOG(...)
#undef assert
#define assert(...) ascendc_assert(__VA_ARGS__)
