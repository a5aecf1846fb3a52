// The three ways to launch a kernel directly, as a program's own code sees them.
#pragma once

#include <cstring>
#include <initializer_list>
#include <tuple>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "acl/acl.h"
#include "base/export.h"
#include "base/finding.h"
#include "machine/group.h"

#ifndef MCO_WAIVERS  // `run` defines it for a program
#define MCO_WAIVERS
#endif

namespace mco::card {

inline constexpr Waiver kProgramsWaivers[] = {MCO_WAIVERS{}};

// One argument of a kernel, where it lies. Any word of a struct may be an address on the device.
struct KernelArgument {
  void* value;
  size_t bytes;
  bool is_pointer;
};

struct KernelLaunch {
  const char* name;
  int64_t block_count;
  aclrtStream stream;
  bool is_cpu_debug;  // then it needs no device, and is finished when it returns
  std::initializer_list<KernelArgument> arguments = {};
  void (*run)(uint8_t* const* tensors) = nullptr;  // for each block
  void* kernel = nullptr;                          // what BoundKernel gives meanwhile
  const char* signature = nullptr;                 // by which the program's cube side knows the same launch
  const Waiver* waivers = kProgramsWaivers;
};

MCO_EXPORT aclError LaunchKernel(const KernelLaunch& launch);
MCO_EXPORT void PlacePointers(uint8_t* const* tensors);
MCO_EXPORT void* BoundKernel();
MCO_EXPORT void SetDebugTilingKey(uint64_t key);
MCO_EXPORT void SetDebugGroup(Group group);

// A program's kernels are compiled again for cube cores, into a library that calls these as it is loaded.
MCO_EXPORT bool AddCubeLaunch(const char* signature, void (*run)(uint8_t* const* tensors));
MCO_EXPORT bool SetCubeGroups(Group (*group_of)(const char* entry, uint64_t tiling_key));
MCO_EXPORT void* AllocateShared(size_t bytes);
MCO_EXPORT void FreeShared(void* address);
MCO_EXPORT aclError RefuseArguments(const char* kernel, const char* problem, size_t number);

// It lies in the program, whose code the checks then know to be the kernel's.
template <typename Bound>
void RunBound(uint8_t* const* tensors) {
  PlacePointers(tensors);
  (*static_cast<Bound*>(BoundKernel()))();
}

template <typename Bound>
inline const bool kIsCubeLaunch = AddCubeLaunch(typeid(Bound).name(), RunBound<Bound>);

// `call` calls the kernel. The card may move the addresses among the arguments before it does.
template <typename Call>
struct Launcher {
  Call call;
  KernelLaunch launch;

  // <<<blocks, a reserved argument, stream>>>
  template <typename Reserved = int>
  Launcher On(int64_t block_count, Reserved = 0, aclrtStream stream = nullptr) const {
    return {call, {launch.name, block_count, stream, launch.is_cpu_debug}};
  }

  template <typename... Arguments>
  aclError operator()(Arguments... arguments) const {
    auto bound = [&] { call(arguments...); };
#ifdef __DAV_C220_CUBE__
    static_cast<void>(&kIsCubeLaunch<decltype(bound)>);
#endif
    // A variable that points to a kernel has only the vector cores' code.
    const bool names_kernel = std::is_empty_v<Call> || std::strchr(launch.name, '<') != nullptr;
    return LaunchKernel({launch.name,
                         launch.block_count,
                         launch.stream,
                         launch.is_cpu_debug,
                         {{&arguments, sizeof(arguments), std::is_pointer_v<Arguments>}...},
                         RunBound<decltype(bound)>,
                         &bound,
                         names_kernel ? typeid(bound).name() : ""});
  }
};

template <typename Call>
Launcher<Call> MakeLauncher(const char* name, bool is_cpu_debug, Call call) {
  return {call, {name, 0, nullptr, is_cpu_debug}};
}

// ACLRT_LAUNCH_KERNEL is used in another file than the kernel's, which knows nothing of its parameters.
struct Untyped {
  enum class Form { kPointer, kNumber, kStruct } form;
  const void* address = nullptr;
  long double number = 0;
  size_t bytes = 0;

  template <typename Value>
  static Untyped Of(const Value& value) {
    if constexpr (std::is_convertible_v<Value, const void*>) {
      return {Form::kPointer, value};
    } else if constexpr (std::is_enum_v<Value> || std::is_convertible_v<Value, long double>) {
      return {Form::kNumber, nullptr, static_cast<long double>(value)};
    } else {
      return {Form::kStruct, &value, 0, sizeof(Value)};
    }
  }

  // A struct is given as a pointer to it on the host.
  template <typename Parameter>
  bool Fill(Parameter& parameter) const {
    if constexpr (std::is_pointer_v<Parameter>) {
      parameter = static_cast<Parameter>(const_cast<void*>(address));
      return form == Form::kPointer || (form == Form::kNumber && number == 0);
    } else if constexpr (std::is_enum_v<Parameter> || std::is_convertible_v<Parameter, long double>) {
      parameter = static_cast<Parameter>(number);
      return form == Form::kNumber;
    } else {
      const bool fits = form == Form::kPointer ? address != nullptr : bytes == sizeof(Parameter);
      if (fits) std::memcpy(static_cast<void*>(&parameter), address, sizeof(Parameter));
      return fits;
    }
  }
};

template <typename Call, typename... Parameters>
aclError LaunchUntyped(const char* name, Call call, void (*)(Parameters...), uint32_t block_count, aclrtStream stream,
                       std::initializer_list<Untyped> given) {
  if (given.size() != sizeof...(Parameters))
    return RefuseArguments(name, "its number of parameters is", sizeof...(Parameters));
  const auto fill_and_launch = [&](auto&... parameters) {
    const Untyped* next = given.begin();
    if (!((next++)->Fill(parameters) && ...))
      return RefuseArguments(name, "it takes another type for argument", next - given.begin());
    return MakeLauncher(name, false, call).On(block_count, 0, stream)(parameters...);
  };
  std::tuple<std::decay_t<Parameters>...> parameters;
  return std::apply(fill_and_launch, parameters);
}

}  // namespace mco::card

// kernel<<<...>>> becomes MCO_KERNEL(kernel).On(...) (ms_custom_ops/_toolchain/launches.py).
#define MCO_LAUNCHER(is_cpu_debug, ...) \
  ::mco::card::MakeLauncher(#__VA_ARGS__, is_cpu_debug, [&](auto&... mco_arguments) { __VA_ARGS__(mco_arguments...); })
#define MCO_KERNEL(...) MCO_LAUNCHER(false, __VA_ARGS__)

// The first goes after a kernel, and the second into its aclrtlaunch_<name>.h.
#define MCO_DEFINE_LAUNCH(name)                                                                                        \
  aclError mco_launch_##name(uint32_t blocks, aclrtStream stream, std::initializer_list<::mco::card::Untyped> given) { \
    return ::mco::card::LaunchUntyped(                                                                                 \
        #name, [](auto&... arguments) { name(arguments...); }, name, blocks, stream, given);                           \
  }
#define MCO_DECLARE_LAUNCH(name)                                                                    \
  aclError mco_launch_##name(uint32_t, aclrtStream, std::initializer_list<::mco::card::Untyped>);   \
  template <typename... Arguments>                                                                  \
  uint32_t aclrtlaunch_##name(uint32_t blocks, aclrtStream stream, const Arguments&... arguments) { \
    return mco_launch_##name(blocks, stream, {::mco::card::Untyped::Of(arguments)...});             \
  }
#define ACLRT_LAUNCH_KERNEL(name) aclrtlaunch_##name
