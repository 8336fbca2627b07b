// A data set as equal bands of pages, from the hottest to the coldest: one for each page that the access bits
// sample.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace tailrace {

// So many bytes of each band.
struct PageBands {
    using Mask = std::uint32_t;  // a bit for each band
    static constexpr std::size_t kCount = 32;
    static constexpr Mask kEvery = ~Mask{0};

    static PageBands of_whole(std::int64_t all) {
        PageBands whole;
        constexpr std::int64_t kBands = kCount;
        for (std::size_t band = 0; band < kCount; ++band)
            whole.bytes[band] = all / kBands + (std::int64_t(band) < all % kBands);
        return whole;
    }

    std::int64_t total(Mask bands = kEvery) const {
        std::int64_t sum = 0;
        for (std::size_t band = 0; band < kCount; ++band) sum += bands >> band & 1 ? bytes[band] : 0;
        return sum;
    }
    Mask filled() const {
        Mask bands = 0;
        for (std::size_t band = 0; band < kCount; ++band) bands |= Mask{bytes[band] > 0} << band;
        return bands;
    }
    void add(const PageBands& other, int sign = 1) {
        for (std::size_t band = 0; band < kCount; ++band) bytes[band] += sign * other.bytes[band];
    }

    // Up to `most` bytes of those bands, as many of each: nothing tells a host which of them is hotter.
    PageBands evenly(Mask bands, std::int64_t most) const {
        PageBands taken;
        for (bands &= filled(); bands && most > 0;) {
            const std::int64_t each = std::max<std::int64_t>(most / std::popcount(bands), 1);
            for (std::size_t band = 0; band < kCount; ++band) {
                if (!(bands >> band & 1)) continue;
                const std::int64_t more = std::min({each, most, bytes[band] - taken.bytes[band]});
                most -= more;
                if ((taken.bytes[band] += more) == bytes[band]) bands &= ~(Mask{1} << band);
            }
        }
        return taken;
    }

    std::array<std::int64_t, kCount> bytes{};
};

}  // namespace tailrace
