"""What caches, TLBs and branch predictors remember of each sandbox; `warmth.hpp` has the rule."""

from typing import Annotated, Any

from pydantic import StrictBool

from tailrace.engines.core.errors import InputError
from tailrace.engines.core.mechanisms import Attributes, Mechanism, Section, Surroundings
from tailrace.engines.core.parts import Part, Tier
from tailrace.engines.core.quantities import POSITIVE, SIZE, Count, Delay, Duration, Flow, Number, Rate, Size
from tailrace.engines.core.settings import Alternatives, Settings, assumed, derived, published, setting
from tailrace.engines.hardware.structures import STRUCTURES

_TABLE = "Stojkovic, UIUC 2025, Table 5.2"
_MOST_ENTRIES = 10**9
_MISS = "The stall for each entry that is fetched again."
_SMALL = assumed("a small function: about a sixteenth of a server core's structure")
_PER_MILLISECOND = assumed("a quarter of a server core's structure in each millisecond")

_Bytes = Annotated[Size, POSITIVE]


class _Footprint(Settings):
    hot_bytes: Size = setting("120 KiB", "The code and data that the service reuses.", _SMALL)
    hot_pages: Count = setting(128, "The pages that it reuses.", _SMALL, ge=0, le=_MOST_ENTRIES)
    hot_branches: Count = setting(768, "The branches that it reuses.", _SMALL, ge=0, le=_MOST_ENTRIES)
    hot_reuse: Annotated[Duration, POSITIVE] = setting(
        "50 us",
        "The work in which it touches all of those. A shorter stay on a core refills only its share.",
        assumed("a new line about every 25 ns"),
    )
    streamed_bytes: Flow = setting(
        "2 GB/s",
        "The bytes that it uses once, for each second of its work.",
        assumed("a function's mean 2 MB of data (Stojkovic, UIUC 2025, §5.2) in a millisecond"),
    )
    streamed_pages: Rate = setting("512000/s", "The pages that it uses once, likewise.", _PER_MILLISECOND)
    streamed_branches: Rate = setting(
        "3072000/s", "The branches that it uses once, likewise.", _PER_MILLISECOND
    )


class _Structure(Alternatives):
    selector = "enabled"
    enabled: StrictBool = setting(True, "False leaves the structure out: it is always warm.")


class _Cache(_Structure):
    applies = {False: (), True: ("size", "miss")}  # noqa: RUF012 (a class variable of the base)


class _Table(_Structure):
    applies = {False: (), True: ("entries", "miss")}  # noqa: RUF012


class L2(_Cache):
    size: _Bytes = setting("2 MiB", "One L2, which `topology.cores_per_l2` cores share.", published(_TABLE))
    miss: Delay = setting("44 cycles", _MISS, derived(f"60 cycles to the LLC less 16 to the L2 ({_TABLE})"))


class Llc(_Cache):
    size: _Bytes = setting(
        "1920 KiB",
        "Each core's slice. `topology` says which slices are one cache.",
        published("Stojkovic, UIUC 2025, §5.2"),
    )
    miss: Delay = setting("20 ns", _MISS, assumed("80 ns to memory, with four misses overlapped"))


class Tlb(_Table):
    entries: Count = setting(2048, "In each core.", published(_TABLE), ge=1, le=_MOST_ENTRIES)
    miss: Delay = setting("100 cycles", _MISS, assumed("a page walk that hits in the caches"))


class Btb(_Table):
    entries: Count = setting(12_288, "In each core.", published(_TABLE), ge=1, le=_MOST_ENTRIES)
    miss: Delay = setting("15 cycles", _MISS, published(f"a misprediction; {_TABLE}"))


class Predictor(_Table):
    entries: Count = setting(16_384, "In each core.", assumed("32 KiB at 2 B each"), ge=1, le=_MOST_ENTRIES)
    miss: Delay = setting("15 cycles", _MISS, published(f"a misprediction; {_TABLE}"))


class Warmth(Settings):
    l2: L2 = setting({}, "The second-level cache.")
    llc: Llc = setting({}, "The last-level cache.")
    tlb: Tlb = setting({}, "The second-level TLB.")
    btb: Btb = setting({}, "The branch target buffer.")
    predictor: Predictor = setting({}, "The branch predictor's tables.")
    line: _Bytes = setting("64 B", "A cache line.", published(_TABLE))
    scale: Number = setting(
        1,
        "Multiplies every miss cost. Set it so that `flush_on_switch` gives the slowdown that you measure.",
        assumed("plain miss costs, which explain only a part of the slowdown measured on real servers"),
        ge=0,
        le=1000,
    )
    flush_on_switch: StrictBool = setting(
        False, "Whether all work starts and resumes with nothing resident. The flush itself takes no time."
    )


def _in_entries(warmth: Any, _: Surroundings) -> dict[str, Any]:
    found: dict[str, Any] = dict.fromkeys(STRUCTURES)
    for name in STRUCTURES:
        if (structure := getattr(warmth, name)).enabled:
            entries = structure.size / warmth.line if isinstance(structure, L2 | Llc) else structure.entries
            if entries < 1:
                raise InputError("is less than one line", path=("hardware", "warmth", name, "size"))
            found[name] = {"entries": entries, "miss": structure.model_dump()["miss"]}
    return found


def _caches(warmth: Warmth) -> list[Part]:
    l2 = Part("memory", "L2", f"{SIZE.format(warmth.l2.size)} each", tier=Tier.CORE)
    llc = Part("memory", "Last-level cache", f"{SIZE.format(warmth.llc.size)} for each core", tier=Tier.CHIP)
    return [part for part, cache in [(l2, warmth.l2), (llc, warmth.llc)] if cache.enabled]


MECHANISMS = [
    Mechanism(
        "warmth",
        Section(
            "hardware",
            "warmth",
            "Work stalls to refill what others have pushed out of the caches, the TLB and the predictors.",
            switch=True,
        ),
        Warmth,
        owns=("warmth",),
        cost="cold caches",
        parts=_caches,
        attributes=(Attributes(_Footprint),),
        prepare=_in_entries,
    )
]
