// The classes of kernel calls. With "kernel calls", each has a data set in every sandbox, in this order after
// the service's own.
#pragma once

#include <array>

namespace tailrace {

enum KernelClass : unsigned char { kFileSystem, kNetworking, kOtherKernel };
inline constexpr std::array kKernelClassNames{"fs", "net", "other"};

}  // namespace tailrace
