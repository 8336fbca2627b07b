// What it costs a core to reach memory, and a line that another core wrote, within its socket and beyond it.
// A mechanism that uses it needs "NUMA costs".
#pragma once

namespace tailrace {

// In nanoseconds. `remote` is the share of such accesses that leave the socket.
struct Numa {
    double miss(double remote) const { return local_miss + remote * (remote_miss - local_miss); }
    double line(double remote) const { return local_line + remote * (remote_line - local_line); }

    double local_miss, remote_miss, local_line, remote_line;
};

}  // namespace tailrace
